"""These words in a status show that a row was no sale. To know another, add it here.

Each word is a pattern in lower case and without Latin accents. `_` stands for a space or none.
"""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

from pricebands.reading.cells.names import any_of, words_of

Fate: TypeAlias = Literal["not_sold", "refunded"]

# A plain "closed" may mean completed, and a plain "expired" a subscription that was paid for.
_NOT_SOLD = any_of(
    """cancell?ed cancel void voided failed declined denied rejected abandoned trash checkout_draft
    payment_expired closed_unpaid storniert abgebrochen fehlgeschlagen abgelehnt annulee? echouee?
    refusee? cancelad[oa] anulad[oa] rechazad[oa] recusad[oa] fallid[oa] malsucedido annullat[oa]
    fallit[oa] rifiutat[oa] geannuleerd mislukt avbruten makulerad annulleret kansellert peruttu
    peruutettu anulowan[eoay] zrusen[oa] stornovano anulata? torolve visszamondva iptal batal
    dibatalkan gagal huy отмен[её]н[ао]? отклон[её]н[ао]? скасовано ακυρώθηκε ακυρωμένη ملغ[يى]ة?
    لغو בוטלה? ยกเลิก रद्द 交易关闭 交易關閉 已关闭 取消 不成立 支付失败 キャンセル 취소"""
)
_REFUNDED = any_of(
    """refunded returned reversed charged_back erstattet ruckerstattet zuruckerstattet retourniert
    remboursee? retournee? reembolsad[oa] devuelt[oa] devolvid[oa] estornad[oa] rimborsat[oa]
    terugbetaald geretourneerd aterbetald refundert refunderet hyvitetty palautettu zwrocon[eoay]
    vraceno rambursata? returnata? visszateritve iade_edildi dikembalikan đa_hoan_tien
    возвращ[её]н[ао]? повернено επιστράφηκε مسترد مرجوع הוחזר คืนเงินแล้ว 已退款 退款成功 已退货 已退貨
    返金済 返品済 환불_완료 반품_완료"""
)
# With one of these, it has not happened yet, or happened only in part.
_UNSETTLED = any_of(
    """partial partially partly part pending request requested awaiting in_cancel teilweise teil
    beantragt partiel\\w* demande parcial\\w* solicit\\w* pendiente pendente parzial\\w*
    gedeeltelijk delvis osittain czesciowo castecne reszben kismi kismen talebi sebagian permintaan
    mot_phan yeu_cau частично частково запрос μερικώσ جزئيا חלקית บางส่วน คำขอ 部分 申请 申請 取消中
    未取消 一部 依頼 待ち 부분 요청"""
)
_NEGATED = any_of(
    "not no non never nicht pas nao niet ej inte ikke ei nie nu nem tidak belum chua не"
)
# It was the refund or the cancellation that failed, so the sale stands.
_UNDOING = any_of("refund return cancell?ation cancel")
_STANDS = rf"{_NEGATED}(?: yet| been)? (?:{_NOT_SOLD}|{_REFUNDED})|{_UNDOING} {_NOT_SOLD}"

_NO_PRODUCT = any_of(
    """shipping tax vat fee fees commission gift_wrap postage reserve advertising other_transaction
    versand frais envio frete 运费 送料"""
)
# A payment account moves money in these ways too.
_NO_PAYMENT = any_of(
    """transfer payout withdrawal withdraw deposit top_up funding conversion fx hold reserve
    release (?:re_)?authorization fee fees shipping_label adjustment bonus cash_back debit_card
    credit_card non_reference invoice_(?:sent|received|item) request shopping_cart_item debt
    abbuchung wahrungsumrechnung einbehaltung gebuhr virement retrait retiro retirada transferencia
    提现 转账"""
)
_GIVEN_BACK = any_of("refund reversal chargeback dispute ruckzahlung remboursement reembolso 退款")
_PAYMENT = any_of("payments? \\w*zahlung paiement pago pagamento")
_YES = "true|yes|y|1"


@lru_cache(maxsize=1 << 12)
def fate_of(text: str, kind_of_column: str | None, is_negative: bool = False) -> Fate | None:
    """A status that is unknown, pending or only partly refunded leaves its row a sale."""
    words = " ".join(words_of(text))
    if kind_of_column == "cancelled_at":
        return "not_sold" if re.fullmatch(f"{_YES}|.*[1-9].*", words) else _of_status(words)
    if kind_of_column == "refunded" and re.fullmatch(_YES, words):
        return "refunded"
    if kind_of_column == "price_type":
        return "not_sold" if re.search(_NO_PRODUCT, words) else None
    if kind_of_column == "entry_type":
        return _of_entry(words, is_negative)
    return _of_status(words)


def _of_status(words: str) -> Fate | None:
    fate: Fate | None = "refunded" if re.search(_REFUNDED, words) else None
    if re.search(_NOT_SOLD, words):
        fate = "not_sold"
    return None if fate and (re.search(_UNSETTLED, words) or re.search(_STANDS, words)) else fate


def _of_entry(words: str, is_negative: bool) -> Fate | None:
    """A negative payment is the shop's own spending, and a positive refund is of such spending."""
    is_payment = bool(re.search(_PAYMENT, words))
    if re.search(_NO_PAYMENT, words) and not (is_payment and re.search("card", words)):
        return "not_sold"
    if re.search(_GIVEN_BACK, words):
        return "refunded" if is_negative else "not_sold"
    return "not_sold" if is_negative and is_payment else None
