#!/bin/sh
# Print the orders that are in the dearest tier of their own category: ./pipeline.sh orders.csv
set -eu
orders=$1
pricebands=${PRICEBANDS:-pricebands}
tiers=$(mktemp)
trap 'rm -f "$tiers"' EXIT

"$pricebands" auto --by category --format json --quiet <"$orders" >"$tiers"
"$pricebands" label --bands "$tiers" <"$orders" | awk 'NR == 1 || / and up"?$/'
