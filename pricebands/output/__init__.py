"""The writers turn results into text, pages, workbooks, pictures and queries."""
