<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02">
  <BkToCstmrStmt>
    <GrpHdr><MsgId>JUNE2026</MsgId><CreDtTm>2026-07-01T06:00:00</CreDtTm></GrpHdr>
    <Stmt>
      <Id>6</Id>
      <Acct><Id><Othr><Id>4402187730</Id></Othr></Id><Ccy>USD</Ccy></Acct>
      <Bal><Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp><Amt Ccy="USD">40000.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-06-01</Dt></Dt></Bal>
      <Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy="USD">57246.49</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-06-30</Dt></Dt></Bal>
      <Ntry>
        <Amt Ccy="USD">3250.00</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-06-08</Dt></BookgDt>
        <AddtlNtryInf>ACH DEBIT LANTERN MEDIA</AddtlNtryInf>
      </Ntry>
      <Ntry>
        <Amt Ccy="USD">12184.40</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-06-12</Dt></BookgDt>
        <NtryDtls><TxDtls><Refs><EndToEndId>AR-30112</EndToEndId></Refs></TxDtls></NtryDtls>
        <AddtlNtryInf>ACH CREDIT ALDER STREET FOODS</AddtlNtryInf>
      </Ntry>
      <Ntry>
        <Amt Ccy="USD">500.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-06-15</Dt></BookgDt>
        <AddtlNtryInf>ACH CREDIT BIRCHWOOD DINING</AddtlNtryInf>
      </Ntry>
      <Ntry>
        <Amt Ccy="USD">500.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-06-15</Dt></BookgDt>
        <AddtlNtryInf>ACH CREDIT BIRCHWOOD DINING</AddtlNtryInf>
      </Ntry>
      <Ntry>
        <Amt Ccy="USD">9046.50</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-06-18</Dt></BookgDt>
        <AddtlNtryInf>ACH CREDIT CORVINA PARTNERS</AddtlNtryInf>
      </Ntry>
      <Ntry>
        <Amt Ccy="USD">9046.50</Amt><CdtDbtInd>DBIT</CdtDbtInd><RvslInd>true</RvslInd><Sts>BOOK</Sts><BookgDt><Dt>2026-06-22</Dt></BookgDt>
        <AddtlNtryInf>ACH RETURN R01 CORVINA PARTNERS</AddtlNtryInf>
      </Ntry>
      <Ntry>
        <Amt Ccy="USD">7312.09</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-06-25</Dt></BookgDt>
        <NtryDtls><TxDtls><Refs><EndToEndId>5120</EndToEndId></Refs></TxDtls></NtryDtls>
        <AddtlNtryInf>BRANCH DEPOSIT</AddtlNtryInf>
      </Ntry>
    </Stmt>
  </BkToCstmrStmt>
</Document>
