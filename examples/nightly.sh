#!/bin/sh
# Keep a shop's tiers and their SQL up to date. It prints only what someone should read, so that
# cron mails only then:
#
#   15 3 * * *  /srv/shop/nightly.sh /srv/shop/orders.csv /srv/shop/tiers
#
# Cron has a short PATH, so set PRICEBANDS to the command's full path.
set -eu
orders=$1
folder=$2
pricebands=${PRICEBANDS:-pricebands}
mkdir -p "$folder"

# Exit code 3 is drift: worth an alert, and no reason to stop.
if [ -f "$folder/tiers.json" ]; then
    "$pricebands" check "$orders" --where 'qty>0' -q \
        --bands "$folder/tiers.json" -o "$folder/drift.json" || [ $? -eq 3 ]
fi
"$pricebands" auto "$orders" --where 'qty>0' -q \
    --previous "$folder/tiers.json" -o "$folder/tiers.json"
"$pricebands" export "$folder/tiers.json" --to sql --dialect postgres -o "$folder/tiers.sql"
