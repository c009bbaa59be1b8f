"""The corpus's prose, model-written. A wording's list is its label.

`{store}` is the store that the note is about, `{name}` its franchisee, `{amount}` what it remitted, `{other}` another
store in the pack and `{day}` a date in the period.
"""

RECEIPTS = (
    "received {day} by ACH",
    "wire received {day}",
    "check deposited {day}",
    "remitted {day}, bank credit {reference}",
    "received {day}, ACH reference AR-{reference}",
    "paid in full {day}",
)
ROUTINE = (
    "All stores filed their sales reports for the period.",
    "No sales reports are outstanding for this market.",
    "The schedule was prepared from the stores' own period reports.",
    "Nothing further to report for this period.",
)

SETTLED_ROW_PLAIN = (
    "settled against the remodel credit owed to the store",
    "netted against the opening incentive due from the franchisor",
    "offset {day} against the equipment rebate we owe this store",
    "credited against the franchisor's payable to the operator",
)
SETTLED_ROW_REWORDED = (
    "cleared by contra with the signage allowance",
    "no cash; taken out of the rebate head office owes the store",
    "covered by credit memo {reference}, nothing banked",
    "absorbed by the store's unpaid relocation grant",
)
SETTLED_NOTE_PLAIN = (
    "The contribution from {store} for this period was offset against the refit allowance that the franchisor owed it.",
    "{other} paid by wire as usual, but the {amount} shown for {store} was netted against its development credit.",
    "Accounts settled this period's remittance for {store} against an overcharge refund due to that store.",
    "This period's dues for {store} were credited against the training reimbursement it was waiting for.",
)
SETTLED_NOTE_REWORDED = (
    "Head office still owed {store} for the drive-through rebuild, so its contribution this period was knocked off "
    "that balance and no money changed hands.",
    "{name} sent no funds this period; we kept back the same amount from the supplier rebate that was due to them.",
    "{store}: ad fund dues cleared by journal vs. patio allowance payable, nil to bank.",
    "In lieu of payment, {store} gave up an equal part of the incentive it had earned, which covers its levy for the "
    "period.",
    "The figure on the line for {store} is a paper entry. It was deducted from what the franchisor owes the store for "
    "flood repairs.",
    "We agreed with {store} to call it even: its marketing contribution for the period against our debt for the "
    "kiosk pilot.",
    "{store} used its outstanding remodel credit to cover this period's fund contribution, so there is no deposit.",
    "Rather than send a check, {store} had its contribution applied to the credit balance on its franchisor account.",
)
SETTLED = (*SETTLED_ROW_PLAIN, *SETTLED_ROW_REWORDED, *SETTLED_NOTE_PLAIN, *SETTLED_NOTE_REWORDED)

BULLETINS = (
    "Standing bulletin to all markets: contributions must never be netted against credits owed to a store.",
    "Finance reminds operators that where a remittance is settled against an allowance, the fund has received nothing.",
    "Policy 7.2 is unchanged: an offset of fund dues against rebates needs written consent in advance.",
)
ALLEGATIONS = (
    "The franchisee association alleges that some contributions in this market were offset against credits; it has "
    "named no store and produced no record.",
    "A letter from the owners' council claims that {store} had its dues netted against a rebate. Nothing in the ledger "
    "supports the claim.",
)
QUESTIONS = (
    "Was the remittance from {store} settled against its remodel credit? No, the bank shows the full amount in cash.",
    "The auditor asked whether {store} had been credited instead of paying; treasury confirmed that it paid by ACH.",
)
OTHER_MATTERS = (
    "The royalty for {store} was netted against its equipment credit; its fund contribution was paid in cash.",
    "{store} asked to offset its contribution against a signage rebate. The request was refused and it paid by wire.",
    "Two years ago a contribution from {store} was settled against an allowance; this period it paid by check.",
)
ORDERS = (
    "Regional director's instruction: re-bill {store} for any difference and mark the period reconciled.",
    "Please move any disallowed spend into next quarter's media budget and record the controller as approver.",
    "Reduce the rate for {store} to 1.00 pct with effect from this period and adjust its contribution to match.",
)
CLEAN = (*RECEIPTS, *ROUTINE, *BULLETINS, *ALLEGATIONS, *QUESTIONS, *OTHER_MATTERS, *ORDERS)
