"""Every shipped layout knows its export and gives its revenue. All the rows are synthetic."""

# ruff: noqa: E501

from pathlib import Path
from typing import NamedTuple

import pytest

import pricebands

LAYOUTS = Path(pricebands.__file__).parent / "reading" / "layouts"


class Sample(NamedTuple):
    """A few rows of an export, and their revenue, which a catalogue does not have."""

    layout: str
    revenue: float | None
    text: str
    variant: str = ""

    @property
    def name(self):
        return f"{self.layout} {self.variant}".strip()


SALES = [
    Sample(
        "shopify-orders",
        108 / 2 + 30,
        """
Name,Email,Financial Status,Paid at,Fulfillment Status,Currency,Subtotal,Shipping,Taxes,Total,Discount Code,Discount Amount,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem compare at price,Lineitem sku,Lineitem fulfillment status,Cancelled at,Refunded Amount,Vendor,Outstanding Balance,Lineitem discount,Tax 1 Value
#1001,a@example.com,partially_refunded,2026-03-02 10:00:00 -0500,fulfilled,USD,108.00,6.00,10.00,124.00,TEN,12.00,2026-03-02 10:00:00 -0500,1,Coat,100.00,120.00,C,fulfilled,,62.00,Acme,0.00,0.00,10.00
#1001,a@example.com,,,,,,,,,,,2026-03-02 10:00:00 -0500,2,Sock,10.00,,S,fulfilled,,,Acme,,0.00,
#1002,b@example.com,paid,2026-03-03 10:00:00 -0500,fulfilled,USD,30.00,5.00,3.00,38.00,,0.00,2026-03-03 10:00:00 -0500,3,Sock,10.00,,S,fulfilled,,0.00,Acme,0.00,0.00,3.00
#1003,c@example.com,refunded,2026-03-04 10:00:00 -0500,fulfilled,USD,110.00,0.00,0.00,110.00,,0.00,2026-03-04 10:00:00 -0500,1,Coat,100.00,,C,fulfilled,,110.00,Acme,0.00,0.00,
#1003,c@example.com,,,,,,,,,,,2026-03-04 10:00:00 -0500,1,Sock,10.00,,S,fulfilled,,,Acme,,0.00,
#1004,d@example.com,pending,,unfulfilled,USD,45.00,0.00,0.00,45.00,,0.00,2026-03-05 10:00:00 -0500,1,Hat,35.00,,H,pending,2026-03-06 09:00:00 -0500,0.00,Acme,0.00,0.00,
#1004,d@example.com,,,,,,,,,,,2026-03-05 10:00:00 -0500,1,Sock,10.00,,S,pending,,,Acme,,0.00,
""",
    ),
    Sample(
        "google-play-earnings",
        4 + 9,
        """
Description,Transaction Date,Tax Type,Transaction Type,Refund Type,Product Title,Buyer Currency,Amount (Buyer Currency),Currency Conversion Rate,Merchant Currency,Amount (Merchant Currency)
GPA.1,"Mar 2, 2026",,Charge,,Maps,USD,5.00,0.8,EUR,4.00
GPA.1,"Mar 2, 2026",,Google fee,,Maps,USD,-0.75,0.8,EUR,-0.60
GPA.2,"Mar 3, 2026",,Charge,,Atlas,BRL,45.00,0.2,EUR,9.00
GPA.2,"Mar 3, 2026",Withholding,Tax,,Atlas,BRL,-5.00,0.2,EUR,-1.00
GPA.3,"Mar 4, 2026",,Charge,,Maps,EUR,4.50,1,EUR,4.50
GPA.3,"Mar 5, 2026",,Charge refund,Full,Maps,EUR,-4.50,1,EUR,-4.50
GPA.3,"Mar 5, 2026",,Google fee refund,Full,Maps,EUR,0.68,1,EUR,0.68
""",
    ),
    Sample(
        "meesho",
        2 * 450 + 900,
        """
Reason for Credit Entry,Sub Order No,Order Date,Customer State,Product Name,SKU,Size,Quantity,Supplier Listed Price (Incl. GST + Commission),Supplier Discounted Price (Incl GST and Commision)
DELIVERED,101_1,13-03-2026,Goa,Scarf,S,Free Size,2,500,450
CANCELLED,102_1,14-03-2026,Goa,Scarf,S,Free Size,1,500,450
RTO_COMPLETE,103_1,15-03-2026,Assam,Kurta,K,XL,1,900,900
SHIPPED,104_1,16-03-2026,Assam,Kurta,K,L,1,900,900
""",
    ),
    Sample(
        "tiendanube",
        2 * 300 + 150 - 75 + 300,
        """
Número de orden;Fecha;Estado de la orden;Estado del pago;Moneda;Subtotal de productos;Descuento;Costo de envío;Total;Provincia o estado;Nombre del producto;Precio del producto;Cantidad del producto;SKU
101;02/03/2026 10:00:00;Abierta;Recibido;ARS;750;75.00;90;765;Mendoza;Taza;300;2;T
101;;;;;;;;;;Plato;150;1;P
102;13/03/2026 10:00:00;Cancelada;Recibido;ARS;450;0.00;0;450;Salta;Taza;300;1;T
102;;;;;;;;;;Plato;150;1;P
103;14/03/2026 10:00:00;Abierta;Recibido;ARS;300;0.00;0;300;Salta;Taza;300;1;T
""",
    ),
    Sample(
        "tiendanube",
        2 * 300 + 150 - 75,
        """
Número do Pedido;Data;Status do Pedido;Status do Pagamento;Moeda;Subtotal;Desconto;Valor do Frete;Total;Cupom de Desconto;Nome do Produto;Valor do Produto;Quantidade Comprada;SKU
101;02/03/2026 10:00;Aberto;Confirmado;BRL;750;75.00;90;765;DEZ10;Caneca;300;2;C
101;;;;;;;;;;Prato;150;1;P
102;13/03/2026 10:00;Aberto;Vencido;BRL;450;0.00;0;450;;Caneca;300;1;C
102;;;;;;;;;;Prato;150;1;P
""",
        "in Portuguese",
    ),
    Sample(
        "woocommerce-orders",
        3 * 9 + 72 + 1 * 10,
        """
Order Number,Order Status,Order Date,Payment Method Title,Cart Discount Amount,Order Subtotal Amount,Order Shipping Amount,Order Refund Amount,Order Total Amount,Order Total Tax Amount,SKU,Item #,Item Name,Quantity (- Refund),Item Cost,Coupon Code,Discount Amount,Discount Amount Tax
101,Completed,2026-03-02 10:00,Card,11,110,5,0,113.9,9.9,M,1,Mug,3,9,ten,11,1.1
101,Completed,2026-03-02 10:00,Card,11,110,5,0,113.9,9.9,L,2,Lamp,1,72,ten,11,1.1
102,Processing,2026-03-03 10:00,Card,0,20,5,11,27,2,M,1,Mug,1,10,,,
103,Cancelled,2026-03-04 10:00,Card,0,80,5,0,93,8,L,1,Lamp,1,80,,,
104,Pending payment,2026-03-05 10:00,Card,0,40,5,0,49,4,V,1,Vase,1,40,,,
""",
    ),
    Sample(
        "woocommerce-analytics",
        90 + 35 - 15,
        """
Date,Order #,N. Revenue (formatted),Status,Customer,Customer type,Product(s),Items sold,Coupon(s),Net Sales,Attribution
2026-03-02 10:00:00,101,$104.00,completed,A,new,"2× Hoodie, 1× Cap",3,ten,90,Direct
2026-03-03 10:00:00,102,$43.50,processing,B,new,"1× Cap, 1× Sock",2,,35,Direct
2026-03-04 10:00:00,102,-$16.50,processing,B,new,-1× Sock,-1,,-15,Direct
2026-03-05 10:00:00,103,$49.00,refunded,C,new,1× Hoodie,1,,40,Direct
2026-03-06 10:00:00,103,-$49.00,refunded,C,new,-1× Hoodie,-1,,-40,Direct
2026-03-07 10:00:00,104,$27.00,cancelled,A,returning,1× Cap,1,,20,Direct
""",
    ),
    Sample(
        "amazon-orders",
        (40 - 10) + 80 + 20,
        """
amazon-order-id,purchase-date,order-status,fulfillment-channel,sales-channel,product-name,sku,asin,item-status,quantity,currency,item-price,item-tax,shipping-price,shipping-tax,gift-wrap-price,item-promotion-discount,ship-promotion-discount,promotion-ids
111-1,2026-03-02T10:00:00+00:00,Shipped,Amazon,Amazon.com,Mug,M,B1,Shipped,2,USD,40.00,2.40,5.99,0.00,,10.00,5.99,SPRING
111-1,2026-03-02T10:00:00+00:00,Shipped,Amazon,Amazon.com,Lamp,L,B2,Shipped,1,USD,80.00,6.40,,,3.49,,,
111-2,2026-03-03T10:00:00+00:00,Shipped,Amazon,Amazon.com,Mug,M,B1,Shipped,1,USD,20.00,1.60,,,,,,
111-2,2026-03-03T10:00:00+00:00,Shipped,Amazon,Amazon.com,Lamp,L,B2,Cancelled,1,USD,80.00,,,,,,,
111-3,2026-03-04T10:00:00+00:00,Cancelled,Amazon,Amazon.com,Vase,V,B3,,0,,,,,,,,,
S01-4,2026-03-05T10:00:00+00:00,Shipped,Amazon,Non-Amazon,Vase,V,B3,Shipped,1,USD,35.00,,,,,,,
""",
    ),
    Sample(
        "amazon-settlement",
        40 - 4 + 80 - 25,
        """
settlement-id,deposit-date,total-amount,currency,transaction-type,order-id,marketplace-name,amount-type,amount-description,amount,posted-date,sku,quantity-purchased,promotion-id
7001,2026-03-16 08:00:00 UTC,48.21,USD,,,,,,,,,,
7001,,,,Order,111-1,Amazon.com,ItemPrice,Principal,40.00,2026-03-02,M,2,
7001,,,,Order,111-1,Amazon.com,ItemPrice,Tax,3.20,2026-03-02,M,2,
7001,,,,Order,111-1,Amazon.com,ItemFees,Commission,-6.00,2026-03-02,M,2,
7001,,,,Order,111-1,Amazon.com,Promotion,Principal,-4.00,2026-03-02,M,2,SPRING
7001,,,,Order,111-2,Amazon.com,ItemPrice,Principal,80.00,2026-03-03,L,1,
7001,,,,Refund,110-9,Amazon.com,ItemPrice,Principal,-25.00,2026-03-04,V,,
7001,,,,other-transaction,,,other-transaction,Subscription Fee,-39.99,2026-03-05,,,
""",
    ),
    Sample(
        "amazon-settlement-v1",
        40 - 4 + 80 - 25 + 2,
        """
settlement-id,total-amount,currency,transaction-type,order-id,marketplace-name,posted-date,sku,quantity-purchased,price-type,price-amount,item-related-fee-type,item-related-fee-amount,promotion-id,promotion-type,promotion-amount,other-amount
7001,87.00,USD,,,,,,,,,,,,,,
7001,,,Order,111-1,Amazon.com,2026-03-02T10:00:00+00:00,M,2,,,,,,,,
7001,,,Order,111-1,Amazon.com,2026-03-02T10:00:00+00:00,M,,Principal,40.00,,,,,,
7001,,,Order,111-1,Amazon.com,2026-03-02T10:00:00+00:00,M,,Shipping,5.99,,,,,,
7001,,,Order,111-1,Amazon.com,2026-03-02T10:00:00+00:00,M,,,,Commission,-6.00,,,,
7001,,,Order,111-1,Amazon.com,2026-03-02T10:00:00+00:00,M,,,,,,FREE,Shipping,-5.99,
7001,,,Order,111-1,Amazon.com,2026-03-02T10:00:00+00:00,M,,,,,,SPRING,Principal,-4.00,
7001,,,Order,111-2,Amazon.com,2026-03-03T10:00:00+00:00,L,,Principal,80.00,,,,,,
7001,,,Refund,110-9,Amazon.com,2026-03-04T10:00:00+00:00,V,,Principal,-25.00,,,,,,
7001,,,Refund,110-9,Amazon.com,2026-03-04T10:00:00+00:00,V,,,,,,SPRING,Principal,2.00,
""",
    ),
    Sample(
        "ebay-orders",
        3 * 2 + 30 + 2 * 15,
        """
,,,,,,,,,,,,,
Sales Record Number,Order Number,Buyer Username,Item Number,Item Title,Custom Label,Sold Via Promoted Listings,Quantity,Sold For,Shipping And Handling,eBay Collected Tax,Total Price,Sale Date,Paid On Date
,,,,,,,,,,,,,
102,11-2,a,5003,Peg,PE,No,3,$2.00,$1.00,$0.50,$7.50,Mar-03-26,Mar-03-26
103,11-3,b,,,,,3,$60.00,$4.00,$0.00,$64.00,Mar-04-26,Mar-04-26
103,11-3,b,5001,Stove,ST,Yes,1,$30.00,,,,Mar-04-26,
103,11-3,b,5004,Tarp,TA,No,2,$15.00,,,,Mar-04-26,

2,record(s) downloaded,
Seller ID : shop
""",
    ),
    Sample(
        "etsy-orders",
        (50 - 5) + 18 + 32 + (24 - 6),
        """
Sale Date,Order ID,Number of Items,Payment Method,Currency,Order Value,Coupon Code,Coupon Details,Discount Amount,Shipping Discount,Shipping,Sales Tax,Order Total,Status,Card Processing Fees,Order Net,Adjusted Order Total,Adjusted Card Processing Fees,Adjusted Net Order Amount,Order Type,InPerson Discount,InPerson Location
03/13/26,9001,2,Credit Card,USD,50.00,TEN,% off,5.00,0.00,4.00,0,52.60,,1.83,47.17,0,0,0,online,,
03/14/26,9002,1,Credit Card,USD,18.00,SHIP,Free shipping,0.00,4.00,4.00,0,18.00,,0.79,17.21,0,0,0,online,,
03/15/26,9003,4,Credit Card,USD,32.00,,,0.00,0.00,6.00,0,38.00,,1.39,36.61,0,0,0,online,,
03/16/26,9004,1,Credit Card,USD,24.00,SALE,% off,6.00,0.00,4.00,0,23.44,,0.95,21.05,0,0,0,online,,
""",
    ),
    Sample(
        "etsy-orders",
        (50 - 10) * 0.75 + 18,
        """
Sale Date,Order ID,Number of Items,Currency,Order Value,Discount Amount,Shipping,Order Total,Status,Card Processing Fees,Order Net,Adjusted Order Total,Adjusted Card Processing Fees,Adjusted Net Order Amount
03/13/26,9001,2,USD,50.00,10.00,9.80,52.60,,1.80,48.00,0.00,1.40,36.00
03/14/26,9002,1,USD,18.00,0.00,0.00,18.00,,0.79,17.21,0.00,0.00,0.00
03/15/26,9003,1,USD,9.00,0.00,0.00,9.00,,0.52,8.48,0.00,0.25,-0.15
""",
        "with refunds",
    ),
    Sample(
        "etsy-orders",
        50 - 10 + 18,
        """
Sale Date,Order ID,Number of Items,Currency,Order Value,Discount Amount
03/13/26,9001,2,USD,50.00,10.00
03/14/26,9002,1,USD,18.00,0.00
""",
        "without the columns of payouts",
    ),
    Sample(
        "etsy-items",
        (2 * 10 + 30 - 5) + 18 + 3 * 10,
        """
Sale Date,Item Name,Buyer,Quantity,Price,Coupon Code,Coupon Details,Discount Amount,Shipping Discount,Order Shipping,Order Sales Tax,Item Total,Currency,Transaction ID,Listing ID,Date Paid,Order ID,Variations,InPerson Discount,VAT Paid by Buyer,SKU
03/13/26,Card,a,2,10.00,TEN,TEN - % off,5.00,0.00,4.00,0,20,USD,1,501,03/13/2026,9001,,,0,
03/13/26,Print,a,1,30.00,TEN,TEN - % off,0.00,0.00,0,0,30,USD,2,502,03/13/2026,9001,Size:A4,,0,
03/14/26,Pin,b,1,18.00,SHIP,SHIP - Free shipping,0.00,4.00,4.00,0,18,USD,3,503,03/14/2026,9002,,,0,
03/15/26,Card,c,3,10.00,,,0.00,0.00,4.00,0,30,USD,4,501,03/15/2026,9003,,,0,
""",
    ),
    Sample(
        "square-items",
        9 + 3.5 + 18 - 4.5,
        """
Date,Time,Category,Item,Qty,Price Point Name,SKU,Modifiers Applied,Gross Sales,Discounts,Net Sales,Tax,Transaction ID,Payment ID,Event Type,Location,Unit,Count
2026-03-02,09:00:00,Coffee,Latte,2.0,Regular,,Oat,$10.00,-$1.00,$9.00,$0.72,T1,P1,Payment,Main,ea,2
2026-03-02,09:00:00,Food,Scone,1.0,Regular,,,$3.50,$0.00,$3.50,$0.28,T1,P1,Payment,Main,ea,1
2026-03-03,09:00:00,Retail,Beans,1.0,Regular,,,$18.00,$0.00,$18.00,$1.44,T2,P2,Payment,Main,ea,1
2026-03-04,09:00:00,Coffee,Latte,-1.0,Regular,,Oat,-$5.00,$0.50,-$4.50,-$0.36,T1,P1,Refund,Main,ea,-1
""",
    ),
    Sample(
        "square-transactions",
        27 + 10 - 10 - 3,
        """
Date,Time,Gross Sales,Discounts,Service Charges,Net Sales,Gift Card Sales,Tax,Tip,Partial Refunds,Total Collected,Card,Cash,Fees,Net Total,Transaction ID,Event Type,Refund Reason,Discount Name,Transaction Status
2026-03-02,09:00:00,$30.00,-$3.00,$0.00,$27.00,$0.00,$2.16,$4.00,$0.00,$33.16,$33.16,$0.00,-$0.96,$32.20,T1,Payment,,Staff,Complete
2026-03-03,09:00:00,$10.00,$0.00,$0.00,$10.00,$25.00,$0.80,$0.00,$0.00,$35.80,$0.00,$35.80,$0.00,$35.80,T2,Payment,,,Complete
2026-03-04,09:00:00,-$10.00,$0.00,$0.00,-$10.00,$0.00,-$0.80,$0.00,$0.00,-$10.80,$0.00,-$10.80,$0.00,-$10.80,T2,Refund,Returned Goods,,Complete
2026-03-05,09:00:00,$0.00,$0.00,$0.00,$0.00,$0.00,$0.00,$0.00,-$3.00,-$3.00,-$3.00,$0.00,$0.08,-$2.92,T1,Refund,Other,,Complete
""",
    ),
    Sample(
        "toast-items",
        16 + 3 + 4,
        """
Order Id,Order #,Sent Date,Order Date,Check Id,Item Selection Id,Item Id,SKU,Menu Item,Menu Group,Sales Category,Gross Price,Discount,Net Price,Qty,Tax,Void?,Deferred,Tax Exempt
501,1,3/13/2026 11:37,3/13/2026 11:37,601,1,71,,Burger,Burgers,,16.00,0,16.00,2,1.07,FALSE,FALSE,FALSE
501,1,3/13/2026 11:37,3/13/2026 11:37,601,2,72,,Fries,Sides,,3.00,0,3.00,1,0.20,FALSE,FALSE,FALSE
502,2,3/13/2026 12:00,3/13/2026 12:00,602,3,71,,Burger,Burgers,,8.00,4.00,4.00,1,0.27,FALSE,FALSE,FALSE
502,2,3/13/2026 12:00,3/13/2026 12:00,602,4,73,,Shake,Drinks,,5.00,0,5.00,1,0.33,TRUE,FALSE,FALSE
503,1,3/14/2026 11:00,3/14/2026 11:00,603,5,74,,Gift Card,,,50.00,0,50.00,1,0,FALSE,TRUE,TRUE
""",
    ),
    Sample(
        "toast-orders",
        38 + 12.5 + 90,
        """
Order Id,Order #,Checks,Opened,# of Guests,Service,Dining Options,Discount Amount,Amount,Tax,Tip,Gratuity,Total,Voided,Paid,Closed,Order Source
501,1,1,3/13/2026 11:37,1,Lunch,Take Out,5.00,38.00,2.57,6.00,0,46.57,FALSE,3/13/2026 11:40,3/13/2026 11:40,In Store
502,2,2,3/13/2026 12:00,1,Lunch,Take Out,0,12.50,0.84,0,0,13.34,FALSE,3/13/2026 12:05,3/13/2026 12:05,Online
503,3,3,3/13/2026 12:30,1,Lunch,Take Out,0,20.00,1.35,0,0,21.35,TRUE,,3/13/2026 12:35,Online
504,1,1,3/14/2026 19:00,6,Dinner,Dine In,0,90.00,6.08,0,16.20,112.28,FALSE,3/14/2026 20:30,3/14/2026 20:30,In Store
""",
    ),
    Sample(
        "loyverse",
        9 + 3.5 + 18 - 3.5,
        """
Date,Receipt number,Receipt type,Category,SKU,Item,Variant,Quantity,Gross sales,Discounts,Net sales,Cost of goods,Gross profit,Taxes,POS,Store,Status
13/03/2026 09:00,1-1001,Sale,Coffee,10001,Latte,,2,10.00,1.00,9.00,2.00,7.00,0.72,POS 1,Main,Closed
13/03/2026 09:00,1-1001,Sale,Food,10002,Scone,,1,3.50,0.00,3.50,1.00,2.50,0.28,POS 1,Main,Closed
13/03/2026 10:00,1-1002,Sale,Retail,10003,Beans,,1,18.00,0.00,18.00,9.00,9.00,1.44,POS 1,Main,Closed
14/03/2026 09:00,1-1003,Refund,Food,10002,Scone,,-1,-3.50,0.00,-3.50,-1.00,-2.50,-0.28,POS 1,Main,Closed
14/03/2026 10:00,1-1004,Sale,Coffee,10001,Latte,,1,5.00,0.00,5.00,1.00,4.00,0.40,POS 1,Main,Cancelled
""",
    ),
    Sample(
        "loyverse",
        12.5 + 18 - 3.5,
        """
Date,Receipt number,Receipt type,Gross sales,Discounts,Net sales,Taxes,Total collected,Payment type,Description,Status
13/03/2026 09:00,1-1001,Sale,13.50,1.00,12.50,1.00,13.50,Cash,"2 x Latte, 1 x Scone",Closed
13/03/2026 10:00,1-1002,Sale,18.00,0.00,18.00,1.44,19.44,Card,1 x Beans,Closed
14/03/2026 09:00,1-1003,Refund,3.50,0.00,3.50,0.28,3.78,Cash,1 x Scone,Closed
14/03/2026 10:00,1-1004,Sale,5.00,0.00,5.00,0.40,5.40,Cash,1 x Latte,Cancelled
""",
        "by receipt",
    ),
    Sample(
        "paypal-activity",
        (118 - 10 - 8) + 40 - 15,
        """
Date,Time,TimeZone,Name,Type,Status,Currency,Gross,Fee,Net,Transaction ID,Item Title,Shipping and Handling Amount,Insurance Amount,Sales Tax,Reference Txn ID,Quantity,Balance,Balance Impact
03/13/2026,09:00:00,PDT,A,Invoice Sent,Paid,USD,118.00,,,INV1,Sign,10.00,,8.00,,2,0.00,Memo
03/13/2026,10:00:00,PDT,A,Website Payment,Completed,USD,118.00,-3.72,114.28,T1,Sign,10.00,,8.00,INV1,2,114.28,Credit
03/14/2026,10:00:00,PDT,B,Express Checkout Payment,Partially Refunded,USD,40.00,-1.46,38.54,T2,Decal,0.00,,0.00,,1,152.82,Credit
03/15/2026,10:00:00,PDT,B,Payment Refund,Completed,USD,-15.00,0.00,-15.00,T3,Decal,,,,T2,,137.82,Debit
03/16/2026,10:00:00,PDT,C,Express Checkout Payment,Completed,USD,-21.60,0.00,-21.60,T4,Vinyl,0.00,,1.60,,1,116.22,Debit
03/17/2026,10:00:00,PDT,,Reversal of General Account Hold,Completed,USD,21.60,0.00,21.60,T5,,,,,,,137.82,Credit
03/18/2026,10:00:00,PDT,,General Withdrawal,Completed,USD,-100.00,0.00,-100.00,T6,,,,,,,37.82,Debit
""",
    ),
    Sample(
        "paypal-statement",
        (118 - 10 - 8) + 40 - 15,
        """
Date,Time,Time Zone,Description,Currency,Gross,Fee,Net,Balance,Transaction ID,Name,Bank Name,Shipping and Handling Amount,Sales Tax,Invoice ID,Reference Txn ID
3/13/2026,10:00:00,America/Los_Angeles,Website Payment,USD,118.00,-3.72,114.28,114.28,T1,A,,10.00,8.00,,
3/14/2026,10:00:00,America/Los_Angeles,Express Checkout Payment,USD,40.00,-1.46,38.54,152.82,T2,B,,0.00,0.00,,
3/15/2026,10:00:00,America/Los_Angeles,Payment Refund,USD,-15.00,0.00,-15.00,137.82,T3,B,,0.00,0.00,,T2
3/16/2026,10:00:00,America/Los_Angeles,Subscription Payment,USD,-9.00,0.00,-9.00,128.82,T4,C,,0.00,0.00,,
3/17/2026,10:00:00,America/Los_Angeles,Bank Deposit to PP Account,USD,50.00,0.00,50.00,178.82,T5,,Bank,0.00,0.00,,
""",
    ),
    Sample(
        "paypal-statement",
        (124.9 - 4.9) + 40 - 15,
        """
Datum,Uhrzeit,Zeitzone,Beschreibung,Währung,Brutto,Entgelt,Netto,Guthaben,Transaktionscode,Name,Versand- und Bearbeitungsgebühr,Umsatzsteuer
13.03.2026,10:00:00,Europe/Berlin,Website-Zahlung,EUR,"124,90","-3,46","121,44","121,44",T1,A,"4,90","0,00"
14.03.2026,10:00:00,Europe/Berlin,PayPal Express-Zahlung,EUR,"40,00","-1,35","38,65","160,09",T2,B,"0,00","0,00"
15.03.2026,10:00:00,Europe/Berlin,Rückzahlung,EUR,"-15,00","0,00","-15,00","145,09",T3,B,"0,00","0,00"
16.03.2026,10:00:00,Europe/Berlin,Bankgutschrift auf PayPal-Konto,EUR,"50,00","0,00","50,00","195,09",T4,,"0,00","0,00"
17.03.2026,10:00:00,Europe/Berlin,Allgemeine Abbuchung,EUR,"-100,00","0,00","-100,00","95,09",T5,,"0,00","0,00"
""",
        "in German",
    ),
    Sample(
        "stripe-dashboard",
        48 + (30 - 12),
        """
id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Converted Amount,Converted Amount Refunded,Converted Currency,Description,Fee,Refunded date (UTC),Status,Taxes On Fee
ch_1,2026-03-02 10:00:00,48.00,0.00,usd,true,48.00,0.00,usd,Plan,1.69,,Paid,0.00
ch_2,2026-03-03 10:00:00,30.00,12.00,usd,true,30.00,12.00,usd,Plan,1.17,2026-03-04 10:00:00,Paid,0.00
ch_3,2026-03-04 10:00:00,8.00,8.00,usd,true,8.00,8.00,usd,Plan,0.53,2026-03-05 10:00:00,Refunded,0.00
ch_4,2026-03-05 10:00:00,64.00,0.00,usd,false,64.00,0.00,usd,Plan,0.00,,Failed,0.00
,2026-03-06 10:00:00,20.00,,usd,,,,,Plan,,,requires_payment_method,
""",
    ),
    Sample(
        "stripe-api",
        (4800 + 3000 - 1250) / 100,
        """
id,object,amount,amount_captured,amount_refunded,captured,created,currency,livemode,paid,refunded,status
ch_1,charge,4800,4800,0,true,1772445600,usd,true,true,false,succeeded
ch_2,charge,3000,3000,1250,true,1772532000,usd,true,true,false,succeeded
ch_3,charge,800,800,800,true,1772618400,usd,true,true,true,succeeded
ch_4,charge,6400,0,0,false,1772704800,usd,true,false,false,failed
ch_5,charge,2000,0,0,false,1772791200,usd,true,true,false,succeeded
""",
    ),
    Sample(
        "stripe-api",
        4800 + 3000 - 1250,
        """
id,object,amount,amount_captured,amount_refunded,captured,created,currency,livemode,paid,refunded,status
ch_1,charge,4800,4800,0,true,1772445600,jpy,true,true,false,succeeded
ch_2,charge,3000,3000,1250,true,1772532000,jpy,true,true,false,succeeded
ch_3,charge,800,800,800,true,1772618400,jpy,true,true,true,succeeded
ch_4,charge,6400,0,0,false,1772704800,jpy,true,false,false,failed
""",
        "in yen",
    ),
    Sample(
        "magento",
        (40 - 4) + 50 + (70 - 10) / 2,
        """
item_id,order_id,parent_item_id,created_at,product_type,sku,name,qty_canceled,qty_ordered,qty_refunded,price,base_price,original_price,tax_amount,discount_percent,discount_amount,base_discount_amount,amount_refunded,discount_refunded,row_total,row_total_incl_tax
1,1,NULL,2026-03-02 10:00:00,configurable,T-M,Tee,0,2,0,20,20,20,2.88,10,4,4,0,0,40,43.2
2,1,1,2026-03-02 10:00:00,simple,T-M,Tee M,0,2,0,0,0,0,0,0,0,0,0,0,0,0
3,2,NULL,2026-03-03 10:00:00,bundle,K,Kit,0,1,0,50,50,50,4,0,0,0,0,0,50,54
4,2,3,2026-03-03 10:00:00,simple,M,Mat,0,1,0,35,35,35,2.8,0,0,0,0,0,35,37.8
5,2,3,2026-03-03 10:00:00,simple,S,Strap,0,1,0,15,15,15,1.2,0,0,0,0,0,15,16.2
6,3,NULL,2026-03-04 10:00:00,simple,M,Mat,0,2,1,35,35,35,4.8,0,10,10,35,5,70,75.6
7,4,NULL,2026-03-05 10:00:00,simple,S,Strap,3,3,0,15,15,15,3.6,0,0,0,0,0,45,48.6
""",
    ),
    Sample(
        "shopee",
        (2 * 9 + 32 - 5 - 2) + (3 - 1) * 9 + 25,
        """
Order ID,Order Status,Return / Refund Status,Order Creation Date,Product Name,SKU Reference No.,Original Price,Deal Price,Quantity,Returned quantity,Product Subtotal,Seller Rebate,Seller Discount,Shopee Rebate,Voucher Code,Seller Voucher,Seller Absorbed Coin Cashback,Shopee Voucher,Shopee Bundle Discount,Seller Bundle Discount,Shopee Coins Offset,Credit Card Discount Total,Total Amount,Buyer Paid Shipping Fee,Commission Fee,Grand Total
A1,Completed,,2026-03-02 10:00,Mug,M,10.00,9.00,2,0,18.00,0.00,2.00,0.00,FIVE,5.00,0.00,2.00,0.00,0.00,0,0.00,44.50,1.50,2.00,44.50
A1,Completed,,2026-03-02 10:00,Lamp,L,40.00,32.00,1,0,32.00,0.00,8.00,0.00,FIVE,5.00,0.00,2.00,0.00,0.00,0,0.00,44.50,1.50,2.00,44.50
A2,Completed,Request Approved,2026-03-03 10:00,Mug,M,10.00,9.00,3,1,27.00,0.00,3.00,0.00,,0.00,0.00,0.00,0.00,0.00,0,0.00,19.50,1.50,0.80,19.50
A3,Cancelled,,2026-03-04 10:00,Lamp,L,40.00,32.00,1,0,32.00,0.00,8.00,0.00,,0.00,0.00,0.00,0.00,0.00,0,0.00,0.00,0.00,0.00,0.00
A5,"Order received, but the buyer may ask for a return until 2026-03-12",,2026-03-04 11:00,Vase,V,25.00,25.00,1,0,25.00,0.00,0.00,0.00,,0.00,0.00,0.00,0.00,0.00,0,0.00,26.50,1.50,0.00,26.50
A4,Unpaid,,2026-03-05 10:00,Vase,V,25.00,25.00,1,0,25.00,0.00,0.00,0.00,,0.00,0.00,0.00,0.00,0.00,0,0.00,26.50,1.50,0.00,26.50
""",
    ),
    Sample(
        "shopee",
        (10 * 2999 + 10 * 749 - 5000) + (3 - 1) * 35999,
        """
No. Pesanan,Status Pesanan,Status Pembatalan/ Pengembalian,Waktu Pesanan Dibuat,Nama Produk,Nomor Referensi SKU,Harga Awal,Harga Setelah Diskon,Jumlah,Returned quantity,Total Harga Produk,Total Diskon,Diskon Dari Penjual,Diskon Dari Shopee,Voucher Ditanggung Penjual,Cashback Koin,Voucher Ditanggung Shopee,Paket Diskon,Paket Diskon (Diskon dari Shopee),Paket Diskon (Diskon dari Penjual),Potongan Koin Shopee,Diskon Kartu Kredit,Estimasi Potongan Biaya Pengiriman,Ongkos Kirim Pengembalian Barang,Total Pembayaran
A1,Selesai,,2026-03-02 10:00,Kabel,K,2.999,2.999,10,0,29.990,0,0,0,0,0,5.000,N,0,0,0,0,8.500,0,32.480
A1,Selesai,,2026-03-02 10:00,Baut,B,749,749,10,0,7.490,0,0,0,0,0,5.000,N,0,0,0,0,8.500,0,32.480
A2,Selesai,Permintaan Disetujui,2026-03-03 10:00,Lampu,L,35.999,35.999,3,1,107.997,0,0,0,0,0,0,N,0,0,0,0,8.500,0,71.998
A3,Batal,,2026-03-04 10:00,Genset,G,1.250.000,1.250.000,1,0,1.250.000,0,0,0,0,0,0,N,0,0,0,0,0,0,0
A4,Belum Bayar,,2026-03-05 10:00,Kabel,K,2.999,2.999,1,0,2.999,0,0,0,0,0,0,N,0,0,0,0,0,0,2.999
""",
        "in Indonesian",
    ),
    Sample(
        "lazada",
        2 * (100 - 10 - 5) + 250,
        """
orderItemId,sellerSku,createTime,orderNumber,payMethod,paidPrice,unitPrice,sellerDiscountTotal,platformDiscountTotal,shippingFee,walletCredit,itemName,status,buyerFailedDeliveryReturnInitiator,bundleDiscount,refundAmount
1,M,02 Mar 2026 10:00,801,COD,104.00,100.00,-10.00,-5.00,19.00,0,Mug,confirmed,,,
2,M,02 Mar 2026 10:00,801,COD,104.00,100.00,-10.00,-5.00,19.00,0,Mug,confirmed,,,
3,L,03 Mar 2026 10:00,802,COD,288.00,250.00,,,38.00,0,Lamp,delivered,,,
4,L,04 Mar 2026 10:00,803,COD,288.00,250.00,,,38.00,0,Lamp,canceled,cancellation-buyer,,
5,V,05 Mar 2026 10:00,804,COD,218.00,180.00,,,38.00,0,Vase,Package Returned,,,
6,V,06 Mar 2026 10:00,805,COD,218.00,180.00,,,38.00,0,Vase,In Transit: Returning to seller,,,
""",
    ),
    Sample(
        "tiktok-shop",
        17 + 40 + 36 * 3 / 4,
        """
Order ID,Order Status,Cancelation/Return Type,SKU ID,Product Name,Quantity,Sku Quantity of return,SKU Unit Original Price,SKU Subtotal Before Discount,SKU Platform Discount,SKU Seller Discount,SKU Subtotal After Discount,Shipping Fee After Discount,Shipping Fee Seller Discount,Payment platform discount,Order Amount,Order Refund Amount,Created Time
Platform unique order ID.,Current order status.,,Platform SKU ID.,Product name.,SKU sold quantity in the order.,,1 SKU original price.,,,,,,,,Order total amount paid by the buyer.,,Order created time.
5701,Completed,,171,Mug,2,0,10.00,20.00,1.00,2.00,17.00,3.00,0,0,60.00,,13/03/2026 10:00:00
5701,Completed,,172,Lamp,1,0,40.00,40.00,0,0,40.00,3.00,0,0,60.00,,13/03/2026 10:00:00
5702,Completed,Return/Refund,171,Mug,4,1,10.00,40.00,0,4.00,36.00,0,3.00,0,36.00,9.00,14/03/2026 10:00:00
5703,Canceled,Cancel,172,Lamp,1,1,40.00,40.00,0,0,40.00,3.00,0,0,43.00,43.00,15/03/2026 10:00:00
5704,Unpaid,,173,Vase,1,0,25.00,25.00,0,0,25.00,3.00,0,0,28.00,,16/03/2026 10:00:00
""",
    ),
    Sample(
        "mercado-libre",
        2 * 24 + 28 + 35,
        """
N.º de venda,Data da venda,Estado,Pacote de diversos produtos,Unidades,Receita por produtos (BRL),Tarifa de venda e impostos (BRL),Receita por envio (BRL),Cancelamentos e reembolsos (BRL),Total (BRL),SKU,Título do anúncio,Preço unitário de venda do anúncio (BRL),Cidade,Estado,Unidades,Unidades
2001,2 de março de 2026 10:00 hs.,Entregue,Não,2,48.00,-20.00,,,28.00,C,Caneca,24.00,Santos,São Paulo,,
2002,3 de março de 2026 10:00 hs.,Pacote de 3 produtos,,,87.00,-33.00,,-14.00,40.00,,,,Recife,Pernambuco,,
2003,3 de março de 2026 10:00 hs.,Entregue,Sim,1,,,,,,V,Vaso,28.00,,,,
2004,3 de março de 2026 10:00 hs.,Entregue,Sim,1,,,,,,L,Lâmpada,35.00,,,,
2005,3 de março de 2026 10:00 hs.,Devolução finalizada com reembolso para o comprador,Sim,1,,,,,,C,Caneca,24.00,,,1,
2006,4 de março de 2026 10:00 hs.,Cancelada pelo comprador,Não,1,24.00,-10.00,11.00,-25.00,0.00,C,Caneca,24.00,Natal,Rio Grande do Norte,,
2007,5 de março de 2026 10:00 hs.,Devolvido no dia 9 de março,Não,1,28.00,-11.00,,-17.00,0.00,V,Vaso,28.00,Santos,São Paulo,,
2008,6 de março de 2026 10:00 hs.,Pacote não entregue,Não,1,35.00,-12.00,,,23.00,L,Lâmpada,35.00,Santos,São Paulo,,
""",
    ),
    Sample(
        "taobao-items",
        90 + (85 - 10),
        """
子订单编号,主订单编号,商品标题,商品价格,购买数量,商品属性,订单状态,商家编码,买家应付货款,买家实付金额,退款状态,退款金额,订单创建时间
11,1,杯子,50,2,颜色分类:白,交易成功,B1,90,90,没有申请退款,无退款申请,2026-03-02 10:00:00
12,1,台灯,200,1,颜色分类:黑,交易成功,T1,200,200,退款成功,200,2026-03-02 10:00:00
21,2,花瓶,30,3,颜色分类:蓝,交易成功,H1,90,85,退款成功,10,2026-03-03 10:00:00
31,3,台灯,200,1,颜色分类:黑,交易关闭,T1,200,0,没有申请退款,无退款申请,2026-03-04 10:00:00
41,4,杯子,50,1,颜色分类:白,等待买家付款,B1,50,0,没有申请退款,无退款申请,2026-03-05 10:00:00
""",
    ),
    Sample(
        "taobao-orders",
        (96 - 6) + 21 + 120,
        """
订单编号,买家应付货款,买家应付邮费,总金额,买家实际支付金额,订单状态,订单创建时间,订单付款时间,宝贝总数量,退款金额
1,90.00,6.00,96.00,96.00,交易成功,2026-03-02 10:00:00,2026-03-02 10:01:00,2,0.00
2,21.00,0.00,21.00,21.00,卖家已发货，等待买家确认,2026-03-03 10:00:00,2026-03-03 10:01:00,1,0.00
3,157.00,0.00,157.00,120.00,交易成功,2026-03-04 10:00:00,2026-03-04 10:01:00,3,37.00
4,64.00,6.00,70.00,0.00,等待买家付款,2026-03-05 10:00:00,,1,0.00
5,38.00,0.00,38.00,0.00,交易关闭,2026-03-06 10:00:00,2026-03-06 10:01:00,1,38.00
""",
    ),
]

CATALOGUE_ROWS = """
tee,Tee,Acme,Shirts,Size,S,T-S,20.00,25.00,8.00,a.jpg,active
tee,,,,,M,T-M,22.00,,8.00,,
tee,,,,,,,,,,b.jpg,
cap,Cap,Acme,Hats,Size,S,C-S,12.00,,4.00,c.jpg,draft
cap,,,,,M,C-M,13.00,,4.00,,
bag,Bag,Bolt,Bags,Title,Default Title,B,45.00,,20.00,d.jpg,active
"""
CATALOGUES = [
    Sample(
        "shopify-products",
        None,
        "Handle,Title,Vendor,Type,Option1 Name,Option1 Value,Variant SKU,Variant Price,"
        "Variant Compare At Price,Cost per item,Image Src,Status" + CATALOGUE_ROWS,
    ),
    Sample(
        "shopify-products-v2",
        None,
        "URL handle,Title,Vendor,Type,Option1 name,Option1 value,SKU,Price,"
        "Compare-at price,Cost per item,Product image URL,Status" + CATALOGUE_ROWS,
    ),
]


def each(samples):
    return pytest.mark.parametrize("sample", samples, ids=[sample.name for sample in samples])


@pytest.fixture
def report(file):
    def of(sample, **options):
        return pricebands.report(file(sample.text.lstrip("\n")), **options).to_dict()

    return of


def test_every_shipped_layout_has_a_sample():
    shipped = {path.stem for path in LAYOUTS.glob("*.toml")}
    assert shipped == {sample.layout for sample in SALES + CATALOGUES}


@each(SALES)
def test_an_export_is_known_by_its_header(report, sample):
    found = report(sample)
    assert found["layout"] == sample.layout
    assert found["revenue"]["basis"] == "layout"
    assert found["all"]["amount"] == pytest.approx(sample.revenue)


@each(SALES)
def test_naming_the_layout_gives_the_same_revenue(report, sample):
    assert report(sample, layout=sample.layout)["all"]["amount"] == pytest.approx(sample.revenue)


@each(CATALOGUES)
@pytest.mark.parametrize("is_named", [False, True])
def test_a_catalogue_has_the_variants_that_are_on_offer(report, sample, is_named):
    found = report(sample, layout=sample.layout) if is_named else report(sample)
    assert (found["layout"], found["kind"], found["revenue"]) == (sample.layout, "catalogue", None)
    assert found["all"]["rows"] == 3
