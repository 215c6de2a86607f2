"""Every measure that an engine prints, with its names and, where it has one, its definition."""

# ruff: noqa: E501

from collections.abc import Mapping
from dataclasses import dataclass

from dartlab.data.model import Unit


@dataclass(frozen=True, slots=True)
class Measure:
    id: str
    ko: str
    en: str
    unit: Unit
    synonyms: tuple[str, ...] = ()
    # Tried in order, over accounts and measures by name. `{x.average}` is the mean of the opening and closing
    # balance, and `{x?}` is left out of a sum when it is not reported. None: only an engine can compute it.
    formulas: tuple[str, ...] = ()
    industrial: bool = False  # makes no sense for a bank or an insurer
    yearly: bool = False  # sets a flow against a balance, so it needs twelve months of the flow
    other_conventions: tuple[str, ...] = ()  # measures that people call by the same name


def _measure(
    id: str,
    ko: str,
    en: str,
    unit: Unit,
    synonyms: str = "",
    *formulas: str,
    industrial: bool = False,
    yearly: bool = False,
    also: str = "",
) -> Measure:
    names = tuple(filter(None, synonyms.split("|")))
    return Measure(id, ko, en, unit, names, formulas, industrial, yearly, tuple(also.split()))


def _share_of_revenue(id: str, ko: str, en: str, synonyms: str, part: str) -> Measure:
    return _measure(id, ko, en, "percent", synonyms, f"{{{part}}} / {{revenue}} * 100")


# fmt: off
_PROFITABILITY = (
    _share_of_revenue("gross_margin", "매출총이익률", "Gross margin", "gross profit margin|GPM|매출총마진", "gross_profit"),
    _share_of_revenue("operating_margin", "영업이익률", "Operating margin", "operating profit margin|OPM|영업마진|영업손실률|매출액영업이익률", "operating_income"),
    _share_of_revenue("pretax_margin", "세전이익률", "Pre-tax margin", "pretax margin", "pretax_income"),
    _share_of_revenue("net_margin", "순이익률", "Net margin", "net profit margin|net income margin|profit margin|당기순이익률|순손실률|매출액순이익률", "net_income"),
    _share_of_revenue("ebitda_margin", "EBITDA 마진", "EBITDA margin", "EBITDA 이익률", "ebitda"),
    _measure("total_depreciation", "감가상각비 및 상각비 합계", "Total depreciation and amortisation", "amount", "", "{depreciation_amortization}", "{depreciation} + {amortization?}"),
    _measure("ebitda", "상각전영업이익", "EBITDA", "amount", "", "{operating_income} + {total_depreciation}", industrial=True),
    _measure("roe", "자기자본이익률", "ROE", "percent", "return on equity|자기자본수익률", "{net_income} / {total_equity} * 100", yearly=True, also="roe_average roe_parent"),
    _measure("roe_average", "평균 자기자본이익률", "ROE on average equity", "percent", "return on average equity|ROAE", "{net_income} / {total_equity.average} * 100", yearly=True),
    _measure("roe_parent", "지배주주 ROE", "Owners' ROE", "percent", "지배주주 자기자본이익률", "{net_income_parent} / {equity_parent.average} * 100", yearly=True),
    _measure("roa", "총자산이익률", "ROA", "percent", "return on assets|총자산순이익률|총자산수익률", "{net_income} / {total_assets} * 100", yearly=True, also="roa_average"),
    _measure("roa_average", "평균 총자산이익률", "ROA on average assets", "percent", "return on average assets|ROAA", "{net_income} / {total_assets.average} * 100", yearly=True),
    _measure("effective_tax_rate", "유효세율", "Effective tax rate", "percent", "tax rate|실효세율|법인세율|유효법인세율", "{income_tax} / {pretax_income} * 100"),
    _measure("invested_capital", "투하자본", "Invested capital", "amount", "", "{total_equity} + {net_debt}", industrial=True),
    _measure("roic", "투하자본이익률", "ROIC", "percent", "return on invested capital|투하자본수익률", "{operating_income} * (1 - min(max({effective_tax_rate}, 0), 100) / 100) / {invested_capital} * 100", industrial=True, yearly=True),
    _measure("equity_multiplier", "재무레버리지", "Equity multiplier", "times", "financial leverage|자기자본승수", "{total_assets} / {total_equity}"),
)
_STABILITY = (
    _measure("debt_ratio", "부채비율", "Liabilities to equity", "percent", "debt ratio|debt-to-equity|debt to equity|debt-to-equity ratio|liabilities-to-equity|D/E", "{total_liabilities} / {total_equity} * 100", industrial=True, also="borrowings_to_equity"),
    _measure("borrowings_to_equity", "차입금비율", "Borrowings to equity", "percent", "gearing", "{total_debt} / {total_equity} * 100", industrial=True),
    _measure("equity_ratio", "자기자본비율", "Equity ratio", "percent", "equity to assets|equity-to-assets", "{total_equity} / {total_assets} * 100"),
    _measure("liabilities_to_assets", "자산 대비 부채 비율", "Liabilities to assets", "percent", "liabilities-to-assets|debt-to-assets", "{total_liabilities} / {total_assets} * 100"),
    _measure("current_ratio", "유동비율", "Current ratio", "percent", "", "{current_assets} / {current_liabilities} * 100", industrial=True),
    _measure("quick_ratio", "당좌비율", "Quick ratio", "percent", "acid test", "({current_assets} - {inventories}) / {current_liabilities} * 100", industrial=True),
    _measure("cash_ratio", "현금비율", "Cash ratio", "percent", "", "{liquid_funds} / {current_liabilities} * 100", industrial=True),
    _measure("working_capital", "순운전자본", "Working capital", "amount", "net working capital|운전자본", "{current_assets} - {current_liabilities}", industrial=True),
    _measure("total_debt", "총차입금", "Total borrowings", "amount", "total debt|borrowings|차입금", "{short_term_debt?} + {current_long_term_debt?} + {long_term_debt?} + {bonds?} + {current_bonds?} + {convertible_bonds?}", industrial=True),
    _measure("liquid_funds", "현금 및 단기금융자산", "Cash and short-term investments", "amount", "", "{cash} + {short_term_investments?}"),
    _measure("net_debt", "순차입금", "Net debt", "amount", "순부채", "{total_debt} - {liquid_funds}", industrial=True),
    _measure("net_cash", "순현금", "Net cash", "amount", "", "{liquid_funds} - {total_debt}", industrial=True),
    _measure("borrowings_to_assets", "차입금의존도", "Borrowings to assets", "percent", "", "{total_debt} / {total_assets} * 100", industrial=True),
    _measure("net_debt_to_equity", "순차입금비율", "Net debt to equity", "percent", "net gearing|순부채비율", "{net_debt} / {total_equity} * 100", industrial=True),
    _measure("net_debt_to_ebitda", "순차입금/EBITDA", "Net debt to EBITDA", "times", "net debt/EBITDA", "{net_debt} / {ebitda}", industrial=True, yearly=True),
    _measure("interest_burden", "이자 부담액", "Interest expense or paid", "amount", "", "{interest_expense}", "{interest_paid}", industrial=True),
    _measure("interest_coverage", "이자보상배율", "Interest coverage", "times", "interest cover|times interest earned|이자보상비율", "{operating_income} / {interest_burden}", industrial=True),
    _measure("ocf_to_debt", "영업현금흐름/차입금", "Operating cash flow to borrowings", "percent", "OCF to debt", "{operating_cash_flow} / {total_debt} * 100", industrial=True, yearly=True),
    _measure("fcf_to_debt", "잉여현금흐름/차입금", "Free cash flow to borrowings", "percent", "FCF to debt", "{free_cash_flow} / {total_debt} * 100", industrial=True, yearly=True),
    _measure("altman_z_book", "알트만 Z 더블프라임", "Altman Z double prime", "number", "", "(6.56 * {working_capital} + 3.26 * {retained_earnings} + 6.72 * {operating_income}) / {total_assets} + 1.05 * {total_equity} / {total_liabilities}", industrial=True, yearly=True),
    _measure("altman_z", "알트만 Z", "Altman Z", "number", "Altman Z-score|Z-score|Z 점수", "(1.2 * {working_capital} + 1.4 * {retained_earnings} + 3.3 * {operating_income} + {revenue}) / {total_assets} + 0.6 * {market_cap} / {total_liabilities}", industrial=True, yearly=True, also="altman_z_book"),
    _measure("piotroski_f", "피오트로스키 F", "Piotroski F", "number", "Piotroski F-score|F-score|F 점수", industrial=True),
    _measure("piotroski_signal", "피오트로스키 항목", "Piotroski signal", "number"),
    _measure("ratios_within_limits", "기준 충족 지표 수", "Ratios within their limits", "number"),
    _measure("margin_shock", "이익률 충격", "Margin shock", "points"),
    _measure("shock", "충격 가정", "Shock", "percent"),
)
_CASH = (
    _measure("free_cash_flow", "잉여현금흐름", "Free cash flow", "amount", "FCF", "{operating_cash_flow} - {capex}", industrial=True),
    _share_of_revenue("fcf_margin", "잉여현금흐름률", "Free cash flow margin", "FCF margin|FCF 마진", "free_cash_flow"),
    _share_of_revenue("ocf_margin", "영업현금흐름률", "Operating cash flow margin", "OCF margin|cash flow margin|영업현금흐름 마진", "operating_cash_flow"),
    _measure("cash_conversion", "현금전환율", "Operating cash flow to net income", "times", "cash conversion|이익의 현금화율", "{operating_cash_flow} / {net_income}", industrial=True),
    _measure("accruals_ratio", "발생액비율", "Accruals to assets", "percent", "accruals ratio|accrual ratio", "({net_income} - {operating_cash_flow}) / {total_assets} * 100", industrial=True, yearly=True),
    _share_of_revenue("capex_ratio", "매출 대비 설비투자", "Capex to revenue", "capex ratio|capital intensity|설비투자비율", "capex"),
    _measure("capex_to_ocf", "영업현금흐름 대비 설비투자", "Capex to operating cash flow", "percent", "", "{capex} / {operating_cash_flow} * 100", industrial=True),
    _measure("capex_to_depreciation", "감가상각비 대비 설비투자", "Capex to depreciation", "times", "", "{capex} / {total_depreciation}", industrial=True),
    _measure("shareholder_returns", "주주환원액", "Dividends and buybacks", "amount", "shareholder returns|주주환원", "{dividends_paid?} + {buybacks?}"),
    _measure("payout_ratio", "배당성향", "Payout ratio", "percent", "dividend payout ratio|dividend payout|현금배당성향", "{total_dividends} / {net_income_parent} * 100", "{total_dividends} / {net_income} * 100", yearly=True, also="cash_payout_ratio"),
    _measure("cash_payout_ratio", "배당금 지급률", "Dividends paid to net income", "percent", "", "{dividends_paid} / {net_income} * 100", yearly=True),
    _measure("total_payout_ratio", "주주환원율", "Dividends and buybacks to net income", "percent", "total payout ratio|총주주환원율", "{shareholder_returns} / {net_income} * 100", yearly=True),
    _measure("returns_to_fcf", "잉여현금흐름 대비 주주환원", "Dividends and buybacks to free cash flow", "percent", "", "{shareholder_returns} / {free_cash_flow} * 100", industrial=True),
)
_OPERATIONS = (
    _measure("asset_turnover", "총자산회전율", "Asset turnover", "times", "자산회전율", "{revenue} / {total_assets}", yearly=True),
    _measure("ppe_turnover", "유형자산회전율", "Fixed asset turnover", "times", "", "{revenue} / {ppe}", industrial=True, yearly=True),
    _measure("inventory_turnover", "재고자산회전율", "Inventory turnover", "times", "재고회전율", "{cost_of_sales} / {inventories}", industrial=True, yearly=True),
    _measure("receivables_turnover", "매출채권회전율", "Receivables turnover", "times", "", "{revenue} / {receivables}", industrial=True, yearly=True),
    _measure("receivable_days", "매출채권회전일수", "Receivable days", "days", "DSO|days sales outstanding|매출채권 회수기간", "{receivables} / {revenue} * 365", industrial=True, yearly=True),
    _measure("inventory_days", "재고자산회전일수", "Inventory days", "days", "DIO|days inventory outstanding|재고일수", "{inventories} / {cost_of_sales} * 365", industrial=True, yearly=True),
    _measure("payable_days", "매입채무회전일수", "Payable days", "days", "DPO|days payable outstanding", "{payables} / {cost_of_sales} * 365", industrial=True, yearly=True),
    _measure("cash_cycle", "현금전환주기", "Cash conversion cycle", "days", "CCC|현금순환주기", "{receivable_days} + {inventory_days} - {payable_days}", industrial=True, yearly=True),
    _measure("trade_working_capital", "영업운전자본", "Trade working capital", "amount", "", "{receivables} + {inventories?} - {payables?}", industrial=True),
    _measure("nwc_ratio", "매출 대비 영업운전자본", "Trade working capital to revenue", "percent", "NWC ratio", "{trade_working_capital} / {revenue} * 100", industrial=True, yearly=True),
    _share_of_revenue("cost_of_sales_ratio", "매출원가율", "Cost of sales to revenue", "원가율|cost ratio|COGS ratio", "cost_of_sales"),
    _share_of_revenue("sga_ratio", "판관비율", "SG&A to revenue", "판매관리비율|SG&A ratio", "sga"),
    _share_of_revenue("rnd_ratio", "연구개발비율", "R&D to revenue", "R&D intensity|R&D ratio|연구개발비 비중", "rnd"),
    _share_of_revenue("depreciation_ratio", "매출 대비 감가상각비", "Depreciation to revenue", "depreciation ratio", "total_depreciation"),
    _measure("total_costs", "영업비용 합계", "Total operating costs", "amount", "", "{revenue} - {operating_income}", industrial=True),
    _measure("operating_leverage", "영업레버리지", "Operating leverage", "times", "DOL|degree of operating leverage", industrial=True),
    _measure("break_even_revenue", "손익분기 매출", "Break-even revenue", "amount", "손익분기점|breakeven revenue", "({gross_profit} - {operating_income}) * {revenue} / {gross_profit}", industrial=True),
)
_VALUE = (
    _measure("price", "주가", "Share price", "per_share", "stock price|closing price|종가", also="close"),
    _measure("close", "수정종가", "Adjusted close", "per_share", "수정주가"),
    _measure("shares_outstanding", "유통주식수", "Shares outstanding", "shares", "outstanding shares|share count"),
    _measure("shares_issued", "발행주식수", "Shares issued", "shares", "issued shares|상장주식수|발행주식총수"),
    _measure("treasury_shares", "자기주식수", "Treasury shares", "shares"),
    _measure("dividend_per_share", "주당배당금", "Dividend per share", "per_share", "DPS|주당 현금배당금"),
    _measure("total_dividends", "현금배당금총액", "Dividends declared", "amount", "total dividends|배당금 총액|배당총액"),
    _measure("market_cap", "시가총액", "Market capitalisation", "amount", "market cap|market capitalization|market value|시총"),
    _measure("enterprise_value", "기업가치", "Enterprise value", "amount", "EV", "{market_cap} + {net_debt} + {equity_nci?}", industrial=True),
    _measure("per", "주가수익비율", "P/E", "times", "PER|PE ratio|P/E ratio|price to earnings|price-to-earnings", "{market_cap} / {net_income_parent}", "{market_cap} / {net_income}", yearly=True),
    _measure("pbr", "주가순자산비율", "P/B", "times", "PBR|P/B ratio|price to book|price-to-book", "{market_cap} / {equity_parent}", "{market_cap} / {total_equity}"),
    _measure("psr", "주가매출비율", "P/S", "times", "PSR|price to sales|price-to-sales", "{market_cap} / {revenue}", yearly=True),
    _measure("ev_to_ebitda", "EV/EBITDA", "EV/EBITDA", "times", "", "{enterprise_value} / {ebitda}", industrial=True, yearly=True),
    _measure("ev_to_ebit", "EV/영업이익", "EV/EBIT", "times", "", "{enterprise_value} / {operating_income}", industrial=True, yearly=True),
    _measure("fcf_yield", "잉여현금흐름 수익률", "Free cash flow yield", "percent", "FCF yield", "{free_cash_flow} / {market_cap} * 100", industrial=True, yearly=True),
    _measure("dividend_yield", "배당수익률", "Dividend yield", "percent", "시가배당률", "{total_dividends} / {market_cap} * 100", yearly=True, also="cash_dividend_yield"),
    _measure("cash_dividend_yield", "지급 기준 배당수익률", "Dividend yield on cash paid", "percent", "", "{dividends_paid} / {market_cap} * 100", yearly=True),
    _measure("risk_free_rate", "무위험이자율", "Risk-free rate", "percent", "무위험수익률|risk free rate"),
    _measure("equity_risk_premium", "주식위험프리미엄", "Equity risk premium", "percent", "ERP|market risk premium|시장위험프리미엄"),
    _measure("cost_of_equity", "자기자본비용", "Cost of equity", "percent"),
    _measure("cost_of_debt", "타인자본비용", "Cost of debt", "percent", "차입비용"),
    _measure("credit_spread", "신용 스프레드", "Credit spread", "points"),
    _measure("debt_weight", "차입금 비중", "Weight of debt", "percent"),
    _measure("wacc", "가중평균자본비용", "WACC", "percent", "discount rate|할인율|cost of capital"),
    _measure("terminal_growth", "영구성장률", "Terminal growth", "percent", "perpetual growth|terminal growth rate"),
    _measure("assumed_growth", "가정 매출성장률", "Assumed revenue growth", "percent"),
    _measure("nopat", "세후영업이익", "NOPAT", "amount", "operating profit after tax"),
    _measure("fcff", "기업잉여현금흐름", "Free cash flow to the firm", "amount", "FCFF"),
    _measure("operating_capital", "영업투하자본", "Operating capital", "amount"),
    _measure("prior_claims", "순차입금 및 비지배지분", "Net debt and non-controlling interests", "amount"),
    _measure("present_value", "예측기간 현재가치", "Present value of the forecast years", "amount"),
    _measure("terminal_value", "잔존가치의 현재가치", "Present value of the terminal value", "amount", "terminal value|잔존가치|영구가치"),
    _measure("terminal_share", "잔존가치 비중", "Terminal value's share", "percent"),
    _measure("equity_value", "추정 주주가치", "Estimated equity value", "amount", "equity value|주주가치|intrinsic value|내재가치"),
    _measure("value_per_share", "추정 주당가치", "Estimated value per share", "per_share", "value per share|fair value|주당가치|적정주가"),
    _measure("upside", "시장가 대비 괴리율", "Estimate against the market", "percent", "upside|상승여력|괴리율"),
    _measure("implied_growth", "내재 성장률", "Implied growth", "percent", "market-implied growth"),
    _measure("implied_perpetual_growth", "내재 영구성장률", "Implied perpetual growth", "percent"),
    _measure("implied_margin", "내재 영업이익률", "Implied operating margin", "percent"),
    _measure("implied_roe", "내재 ROE", "Implied ROE", "percent"),
)
_PRICES = (
    _measure("price_return", "주가수익률", "Price return", "percent", "stock return|주가 상승률|주가 등락률"),
    _measure("excess_return", "초과수익률", "Excess return", "points"),
    _measure("volatility", "변동성", "Volatility", "percent", "annualised volatility|annualized volatility"),
    _measure("max_drawdown", "최대낙폭", "Maximum drawdown", "percent", "MDD|max drawdown|drawdown"),
    _measure("from_high", "고점 대비", "Price against its high", "percent"),
    _measure("beta", "베타", "Beta", "number"),
    _measure("correlation", "상관계수", "Correlation", "number"),
    _measure("moving_average", "이동평균", "Moving average", "per_share", "SMA|이동평균선"),
    _measure("from_average", "이격률", "Price against its moving average", "percent"),
    _measure("rsi", "상대강도지수", "RSI", "number", "relative strength index"),
    _measure("large_moves", "급등락 일수", "Days with a large move", "number"),
    _measure("trading_days", "거래일 수", "Trading days", "number"),
    _measure("move_threshold", "급등락 기준", "Size of a large move", "percent"),
)
_ECONOMY = (
    _measure("policy_rate", "기준금리", "Policy rate", "percent", "base rate|federal funds rate|fed funds rate|정책금리"),
    _measure("long_rate", "장기 국채금리", "Ten-year government yield", "percent", "10-year yield|10-year Treasury yield|국고채 10년"),
    _measure("short_rate", "단기 국채금리", "Short government yield", "percent", "2-year yield|국고채 3년"),
    _measure("yield_curve", "장단기 금리차", "Yield curve", "points", "term spread|yield spread|장단기 스프레드"),
    _measure("inflation", "물가상승률", "Inflation", "percent", "CPI inflation|소비자물가 상승률|인플레이션"),
    _measure("real_rate", "실질금리", "Real policy rate", "percent"),
    _measure("gdp_growth", "경제성장률", "Real GDP growth", "percent", "GDP growth|GDP 성장률|실질 GDP 성장률"),
    _measure("unemployment", "실업률", "Unemployment rate", "percent", "unemployment"),
    _measure("usd_krw", "원/달러 환율", "Won per dollar", "number", "USD/KRW|exchange rate|환율|원달러 환율"),
    _measure("oil_price", "유가", "WTI crude oil, dollars a barrel", "number", "WTI crude oil|oil price|WTI|국제유가"),
    _measure("rate_shock", "금리 충격", "Rate shock", "points"),
    _measure("rate_sensitivity", "금리 변동의 이자 영향", "Extra interest a year", "amount"),
)
_GROUPS = (
    _measure("flip_level", "전환점", "Flip level", "amount", "break point"),
    _measure("streak", "연속 기간 수", "Periods in a row", "number"),
    _measure("company_count", "기업 수", "Companies", "number"),
    _measure("tally", "집계값", "Tally", "number"),  # a count or a sum over a source too long to list as inputs
)
# fmt: on

MEASURES: Mapping[str, Measure] = {
    measure.id: measure
    for group in (_PROFITABILITY, _STABILITY, _CASH, _OPERATIONS, _VALUE, _PRICES, _ECONOMY, _GROUPS)
    for measure in group
}
