#!/bin/sh
# Publish a shop's tiers and their SQL, and watch them. It prints only what someone should read, so
# that cron mails only then:
#
#   15 3 * * *  /srv/shop/nightly.sh /srv/shop/orders.csv /srv/shop/tiers --where 'qty>0'
#
# The orders are read by the folder's layout.toml, which the first run writes if it is not there.
# Options after the folder go to `auto`. On drift, or if the SQL would change, what is published
# stays, the new tiers go to proposed/ in the folder, and the exit code is 3.
#
# PRICEBANDS is the command's full path, since cron has a short PATH. SQL_COLUMN is the database's
# column of the prices that are banded, and SQL_DIALECT is postgres unless it is set.
set -eu
orders=${1:?Give the file of orders, and then the folder for the tiers.}
folder=${2:?Give the folder for the tiers after the file of orders.}
shift 2
pricebands=${PRICEBANDS:-pricebands}

# These options say which number is banded, so every step that reads the orders needs them.
price='' divide_by='' sum_per='' before=''
for word; do
    case $word in --*=*) before=${word%%=*} word=${word#*=} ;; esac
    case $before in
    -c | --column) price=$word ;;
    --divide-by) divide_by=$word ;;
    --sum-per) sum_per=$word ;;
    esac
    before=$word
done
on_orders() {
    "$pricebands" "$@" "$orders" -q ${price:+--column "$price"} \
        ${divide_by:+--divide-by "$divide_by"} ${sum_per:+--sum-per "$sum_per"}
}

# Everything is made in a draft folder, so that a step that fails changes nothing that is published.
mkdir -p "$folder"
draft=$(mktemp -d "$folder/.draft.XXXXXX")
trap 'rm -rf "$draft"' EXIT
trap 'exit 1' HUP INT TERM

layout=$folder/layout.toml
if [ ! -f "$layout" ]; then
    if [ -f "$folder/tiers.json" ]; then
        echo "$layout is missing. Write it with: pricebands inspect $orders -o $layout" >&2
        exit 1
    fi
    layout=$draft/layout.toml
    on_orders inspect -o "$layout" >/dev/null
fi

# An earlier proposal was for other rows, and must not be accepted by mistake.
rm -f "$folder/proposed/tiers.json" "$folder/proposed/tiers.sql"

status=0
if [ -f "$folder/tiers.json" ]; then
    on_orders check --layout "$layout" \
        --bands "$folder/tiers.json" -o "$folder/drift.json" || status=$?
    [ "$status" -eq 0 ] || [ "$status" -eq 3 ] || exit "$status"
    # Too few rows to judge are also too few to publish.
    if [ "$status" -eq 0 ] && grep -q '^  "judged": false' "$folder/drift.json"; then
        exit 0
    fi
fi

# Drift may leave no rows to fit, and is still drift.
"$pricebands" auto "$orders" --layout "$layout" "$@" -q \
    --previous "$folder/tiers.json" -o "$draft/tiers.json" || exit $((status ? status : $?))

# A price that is worked out is in no column of the file, so the database needs one for it.
column=${SQL_COLUMN:-}
if grep -q '"sum_per": "' "$draft/tiers.json"; then
    column=${column:-order_value}
elif grep -q '"format": "pricebands/[23]"' "$draft/tiers.json"; then
    column=${column:-unit_price}
fi
"$pricebands" export "$draft/tiers.json" ${column:+--column "$column"} \
    --to sql --dialect "${SQL_DIALECT:-postgres}" -o "$draft/tiers.sql"

if [ -f "$folder/tiers.json" ] && [ -f "$folder/tiers.sql" ]; then
    cmp -s "$draft/tiers.sql" "$folder/tiers.sql" || status=3
fi
if [ "$status" -eq 3 ]; then
    mkdir -p "$folder/proposed"
    mv "$draft/tiers.sql" "$draft/tiers.json" "$folder/proposed/"
    echo "The published tiers are unchanged. To accept the proposed ones, run:" >&2
    echo "  mv '$folder'/proposed/tiers.* '$folder'" >&2
    exit 3
fi

# The band file goes last: until it is there, the next run is a first run.
[ -f "$folder/layout.toml" ] || mv "$layout" "$folder/"
mv "$draft/tiers.sql" "$draft/tiers.json" "$folder/"
