"""Writes one invented market as workbooks and Parquet files, in the ways that pandas and openpyxl write them.

Usage: python bench/oracles/typed_files.py tests/fixtures/oracles/typed-files
"""

import datetime
import decimal
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl.utils.datetime import CALENDAR_MAC_1904

out = Path(sys.argv[1])
out.mkdir(parents=True, exist_ok=True)

# Tuesday to Thursday, so that no weekend shows which day a time in UTC stands for. Every close could be a thousand
# times as much, were it text.
days = pd.DatetimeIndex(["2024-01-02", "2024-01-03", "2024-01-04"], name="Date")
wide = pd.DataFrame({"005930": [1.234, 1.235, 1.236], "NA": [None, 20.125, 21.375]}, index=days)
long = wide.rename_axis(columns="symbol").stack().dropna().rename("close").reset_index()
long.to_csv(out / "expected.csv", index=False)
download = pd.concat({"Close": wide, "Open": wide / 2, "Volume": wide * 0 + 100}, axis=1, names=["Price", "Ticker"])
sectors = pd.DataFrame({"symbol": ["005930", "NA"], "sector": ["Chips", "Banks"]})
scores = long.set_axis(["datetime", "instrument", "score"], axis=1).set_index(["datetime", "instrument"]) - 20

long.to_parquet(out / "long.parquet", compression="snappy")
long.astype({"symbol": "category"}).to_parquet(out / "categorical.parquet", compression="zstd", row_group_size=1)
long.set_index(["Date", "symbol"]).to_parquet(out / "indexed.parquet", compression="gzip")
long.to_parquet(out / "int96.parquet", compression="brotli", use_deprecated_int96_timestamps=True)
long.to_parquet(out / "partitioned", partition_cols=["symbol"], basename_template="part-{i}.parquet")
wide.rename_axis(index=None).to_parquet(out / "unnamed-index.parquet")
wide.tz_localize("Asia/Seoul").to_parquet(out / "seoul.parquet")
wide.shift(20, freq="h").tz_localize("America/New_York").to_parquet(out / "new-york-evening.parquet")
wide.tz_localize(datetime.timezone(datetime.timedelta(hours=8))).to_parquet(out / "offset.parquet")
download.to_parquet(out / "download.parquet")
download.reset_index().to_parquet(out / "download-reset.parquet")
table = {
    "date": pa.array(long["Date"].dt.date, pa.date32()),
    "tags": [[1, 2]] * len(long),
    "symbol": list(long["symbol"]),
    "close": pa.array([decimal.Decimal(str(close)) for close in long["close"]], pa.decimal128(20, 4)),
}
pq.write_table(pa.table(table), out / "decimal.parquet")
sectors.set_index("symbol").to_parquet(out / "sectors.parquet")
scores.to_parquet(out / "scores.parquet")
wide["005930"].rename("Close").to_frame().to_parquet(out / "KOSPI.parquet")

long.set_index(["Date", "symbol"]).to_excel(out / "merged.xlsx")
download.to_excel(out / "download.xlsx")
scores.to_excel(out / "scores.xlsx")
with pd.ExcelWriter(out / "sheet-per-stock.xlsx") as book:
    pd.DataFrame([["Source", "invented"], ["Date", days[-1]], ["By", "nobody"]]).to_excel(book, sheet_name="Notes")
    for symbol in wide:
        wide[symbol].dropna().rename("Close").to_excel(book, sheet_name=symbol)
    sectors.to_excel(book, sheet_name="Sectors", index=False)
with pd.ExcelWriter(out / "sheet-per-field.xlsx") as book:
    for field in ["Open", "Close"]:
        download[field].to_excel(book, sheet_name=field)
with pd.ExcelWriter(out / "KOSPI.xlsx") as book:
    for year in [2023, 2024]:
        series = wide["005930"].rename("Close")
        series.shift(364 * (year - 2024), freq="D").to_excel(book, sheet_name=str(year))

for name in ["titled", "1904", "iso-dates", "stray-cell"]:
    book = openpyxl.Workbook(iso_dates=name == "iso-dates")
    if name == "1904":
        book.epoch = CALENDAR_MAC_1904
    for row in [["Closing prices"], ["As of", days[-1]], [], [None, *long.columns]]:
        book.active.append(row)
    book.active.merge_cells("A1:D1")
    for row in long.itertuples(index=False):
        book.active.append([None, *row])
    if name == "stray-cell":
        book.active["XFD1000000"] = 1
    book.save(out / f"{name}.xlsx")
