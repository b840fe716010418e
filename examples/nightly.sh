#!/bin/sh
# Keep a shop's tiers and their SQL up to date. It prints only what someone should read, so that
# cron mails only then:
#
#   15 3 * * *  /srv/shop/nightly.sh /srv/shop/orders.csv /srv/shop/tiers --where 'qty>0'
#
# Options after the folder go to `auto`. `check` finds the column and the --where in the band file,
# but not --sheet, --encoding or the like, so add those to its line below if your file needs them.
# Cron has a short PATH, so set PRICEBANDS to the command's full path.
set -eu
orders=$1
folder=$2
shift 2
pricebands=${PRICEBANDS:-pricebands}
mkdir -p "$folder"

# Exit code 3 is drift: worth an alert, and no reason to stop.
if [ -f "$folder/tiers.json" ]; then
    "$pricebands" check "$orders" -q \
        --bands "$folder/tiers.json" -o "$folder/drift.json" || [ $? -eq 3 ]
fi
"$pricebands" auto "$orders" "$@" -q \
    --previous "$folder/tiers.json" -o "$folder/tiers.json"
"$pricebands" export "$folder/tiers.json" --to sql --dialect postgres -o "$folder/tiers.sql"
