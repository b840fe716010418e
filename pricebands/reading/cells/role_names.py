"""Shops name their other columns with these words. To know another, add it here.

Each word is a pattern in lower case and without Latin accents. `_` stands for a space or none.
"""

ID = """id no nr num number code ref reference sn n nummer numero nomor numer numarasi numar ma szam
cislo de du del do da la di номер رقم מספר หมายเลข"""
AT = "date datetime time timestamp at on dt ts utc local ymd"
DATE = """date datetime timestamp datum fecha data dato tarih tarihi tanggal ngay дата ημερομηνία
تاريخ تاریخ תאריך วันที่ तारीख 日期 时间 時間 日付 日時 날짜 일자"""

QUANTITY = """quantity qty units pcs menge anzahl stuckzahl quantite qte cantidad unidades
quantidade qtde? quantita aantal antal antall maara ilosc mnozstvi cantitate mennyiseg adet miktar
kuantitas jumlah_(?:produk|barang) so_luong количество кол_во кількість ποσότητα الكمية تعداد כמות
จำนวน मात्रा 数量 數量 個数 수량"""
OF_QUANTITY = """order(?:ed)? sold sales? purchased? shipped line_?item line item product net del do
de producto produto vendid[ao]s? dibeli продаж товара 购买 销售 商品 订购 宝贝总 注文 주문"""
SOLD = """sold sales?_count sales?_volume verkauft vendus vendid[oa]s venduti verkocht salda myyty
sprzedano prodano vandute eladva satilan terjual đa_ban продано ขายแล้ว 销量 銷量 已售 购买人数
付款人数 販売数 판매량"""
OF_SOLD = "units items total no of number num quantity qty count historical unidades 月 总"
PROFIT = """profit gewinn benefice beneficio ganancia utilidad lucro profitto winst vinst voitto
zysk zisk nyereseg keuntungan laba loi_nhuan прибыль прибуток κέρδοσ الربح سود רווח กำไร लाभ 利润
利潤 毛利 利益 粗利 이익"""

SALE_DATE = """(?:order(?:ed)?|sales?|invoice|purchase|transaction)_(?:date|time|timestamp)
date_(?:of_)?(?:order(?:ed)?|sale|sold|purchased?) sold_(?:date|on|at) order_(?:creation|created)
order_placed place_order_time bestelldatum verkaufsdatum kaufdatum rechnungsdatum
date_de_(?:la_)?(?:commande|vente) fecha_(?:de_|del_)?(?:pedido|venta|compra)
data_(?:d[aeo]_)?(?:pedido|venda|compra) data_de_criacao_do_pedido data_(?:ordine|vendita)
besteldatum orderdatum ordredato tilauspaiva data_(?:zamowienia|sprzedazy|comenzii)
datum_objednavky rendeles_datuma siparis_tarihi tanggal_(?:pesanan|transaksi)
waktu_pesanan_dibuat ngay_đat_hang дата_(?:заказа|продажи|замовлення) ημερομηνία_παραγγελίασ
تاريخ_الطلب تاریخ_سفارش תאריך_הזמנה วันที่ทำการสั่งซื้อ ऑर्डर_की_तारीख 订单创建时间 下单时间 订单日期
訂單成立日期 注文日時? 受注日 주문일[자시]?"""
SAVED = """updated? visited scraped? scraping crawl(?:ed)? snapshot seen fetched collected retrieved
extracted aktualisiert mise_a_jour actualizacion atualizacao aggiornamento обновлено 更新时间
采集时间 抓取时间 爬取时间 更新日時? 수집일자?"""
NO_SALE_DATE = """ship\\w* deliver\\w* due birth\\w* dob updated? modified expir\\w* end start
release\\w* publish\\w* cancel\\w* refund\\w* return\\w* join\\w* signup scrap\\w* crawl\\w* payout
deposit envio entrega livraison versand\\w* liefer\\w* 出版 发货 期間 発売"""

ORDER = """order bestell(?:ung)? auftrags? commande pedido numero_de_(?:orden|venta) ordine
bestel(?:ling)? ordre tilaus zamowieni[ae] objednavk[ay] comanda rendeles siparis pesanan đon_hang
заказа? замовлення παραγγελία الطلب سفارش הזמנה คำสั่งซื้อ ऑर्डर 主?订单编?号 訂單編號 [注受][文注]番号
주문번호"""
RECEIPT = """invoice receipt (?:ticket|transaction|bill)_(?:number|no|id) sales_record rechnungs?
facture factura fattura"""

PRODUCT_ID = """(?:product|item|stock|article)_(?:id|code|no|number) asin artikelnummer артикул
商品编[号码] 商品id 商品管理番号 상품번호"""
PRODUCT = """product item article artikel produkt produit producto produto prodotto produktu tuote
produs termek urun produk san_pham dish(?:es)? line_?item 标题 handle товар[ау]? προϊόν المنتج محصول
מוצר สินค้า उत्पाद 商品名[称稱]? 商品标题 宝贝标题 产品名称 书名 상품명"""
NAME = """name title nombre nom nome naam namn nimi nazwa nazev nume adi nama ten titel titre titulo
titolo bezeichnung название наименование назва όνομα اسم نام שם ชื่อ नाम"""
BRAND = """brand vendor manufacturer make maker marke hersteller marque marca merk marka varumarke
merkki znacka merek thuong_hieu бренд производитель виробник μάρκα العلامة_التجارية برند מותג แบรนด์
ยี่ห้อ ब्रांड 品牌 ブランド メーカー 브랜드"""
SELLER = """seller shop store_name merchant publisher verkaufer vendeur vendedor продавец 店铺 店名
出版社"""
CATEGORY = """category categories product_(?:line|type|group) item_type department kategorie
warengruppe categorie categoria kategoria kategori danh_muc категория категорія κατηγορία الفئة
دسته_بندی קטגוריה หมวดหมู่ श्रेणी 类别 类目 分类 品类 分類 カテゴリー? 카테고리"""

STATUS = """status order_state statut etat estado situacao stato tila stav stare allapot durumu?
trang_thai статус κατάσταση حالة وضعیت סטטוס สถานะ स्थिति 状态 狀態 ステータス 状況 상태"""
OF_STATUS = """order financial payment item line transaction sale invoice bestell zahlungs de del do
da la du di commande paiement pedido orden venta pago pagamento ordine bestel ordre tilauksen
zamowienia objednavky comanda rendeles siparis pesanan đon_hang заказа оплаты замовлення
παραγγελίασ الطلب سفارش הזמנה การสั่งซื้อ ऑर्डर 订单 訂單 交易 当前 注文 주문"""
CANCELLED = """cancell?ed cancell?ation_(?:date|time) voided storniert(?:_am)? stornodatum
date_d_annulation fecha_(?:y_hora_)?de_cancelacion data_d[eo]_cancelamento data_annullamento
дата_отмены 取消时间 キャンセル日時? 취소일[자시]?"""
ENTRY_TYPE = "type typ tipo reporting_category 类型"
