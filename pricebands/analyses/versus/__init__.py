"""Where one range is thin or thick beside others."""
