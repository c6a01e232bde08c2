"""`init` on small invented tables, each laid out as some publisher lays out its downloads."""

import pytest
from support import workbook

from tourcast.core.problems import InputError
from tourcast.init.guessing import guess_settings

MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905

# The text, then what a correct reader finds: the shape, and the first series' label, first period and values.
TABLES = {
    "footnotes such as 1/ after the years": (
        "Market,2019,2020 1/,2021 2/\nFiji,5,6,7\nTonga,1,2,3\n",
        ((2, 3), "Fiji", "2019", [5, 6, 7]),
    ),
    "tables under their own titles": (
        "Arrivals\nMarket,2019,2020,2021\nFiji,5,6,7\n\nDepartures\nMarket,2019,2020,2021\nFiji,1,2,3\n",
        ((2, 3), "Arrivals / Fiji", "2019", [5, 6, 7]),
    ),
    "a row of shares with no telling name": (
        "Market,2019,2020,2021\nFiji,500,600,700\nTonga,100,200,300\nBy air,80%,82%,85%\n",
        ((2, 3), "Fiji", "2019", [500, 600, 700]),
    ),
    "months as dates of one year, beside their own year": (
        "Year,Month,Visitors\n" + "".join(f"{2018 + at // 12},2000-{at % 12 + 1:02}-01,{at}\n" for at in range(24)),
        ((1, 24), "Visitors", "2018-01", [0, 1, 2]),
    ),
    "a block for each year, under its own title": (
        "".join(f"Arrivals {2022 + at}\nMarket,Oct,Nov,Dec\nFiji,{at},6,7\nTonga,1,2,3\n\n" for at in (0, 1)),
        ((2, 15), "Fiji", "2022-10", [0, 6, 7]),
    ),
    "a block for each year, with the year in its corner": (
        "".join(f"{2022 + at},Oct,Nov,Dec\nFiji,{at},6,7\nTonga,1,2,3\n\n" for at in (0, 1)),
        ((2, 15), "Fiji", "2022-10", [0, 6, 7]),
    ),
    "a bulk file whose changes are all rises, and cover only some countries": (
        "freq,unit,geo\\TIME_PERIOD\t2021-01 \t2021-02 \nM,PCH_SM,AT\t1.5 \t2.5 \nM,NR,AT\t100 \t110 e\n"
        "M,NR,BE\t: @C\t50 \nM,P_THAB,BE\t3 \t4 \n",
        ((2, 2), "AT", "2021-01", [100, 110]),
    ),
    "SDMX with codes and names in one cell": (
        "DATAFLOW,freq: Frequency,unit: Unit of measure,geo: Area,TIME_PERIOD: Time,OBS_VALUE: Observation value,"
        "OBS_FLAG: Status\n"
        + "".join(
            f"X:TOUR(1.0),Q: Quarterly,{unit},{geo},2023-Q{q}: 2023-Q{q},{value * q},{'p: provisional' * (q == 3)}\n"
            for unit, value in (("NR: Number", 100), ("PC: Percentage", 1.5))
            for geo in ("AT: Austria", "BE: Belgium")
            for q in (1, 2, 3)
        ),
        ((2, 3), "AT: Austria", "2023-Q1", [100, 200, 300]),
    ),
    "SDMX with a column of names for each code, in thousands": (
        "STRUCTURE,STRUCTURE_ID,ACTION,REF_AREA,Reference area,TIME_PERIOD,Time period,OBS_VALUE,Observation value,"
        "BASE_PER,UNIT_MULT,Unit multiplier,DECIMALS\n"
        + "".join(
            f"DATAFLOW,X:TRIPS(1.0),I,{area},{year},,{year - 2010}.5,,2015,3,Thousands,1\n"
            for area in ("CHL,Chile", "AUS,Australia")
            for year in (2021, 2019, 2020)
        ),
        ((2, 3), "Australia", "2019", [9500, 10500, 11500]),
    ),
    "SDMX with measures in different powers of ten": (
        "MEASURE,REF_AREA,TIME_PERIOD,OBS_VALUE,UNIT_MULT\n"
        + "".join(f"INB_REC,AUS,{2020 + at},9,6\nINB_ARR,AUS,{2020 + at},{at + 1},3\n" for at in range(3)),
        ((1, 3), "OBS_VALUE", "2020", [1000, 2000, 3000]),
    ),
    "SDMX with the same figures seasonally adjusted": (
        "s_adj,geo,TIME_PERIOD,OBS_VALUE\n"
        + "".join(f"SCA,{geo},2023-0{at},2\nNSA,{geo},2023-0{at},{at}\n" for geo in ("AT", "BE") for at in (1, 2, 3)),
        ((2, 3), "AT", "2023-01", [1, 2, 3]),
    ),
    "Buddhist years across": (
        "จังหวัด,2563,2564,2565\nภูเก็ต,10,20,30\nกระบี่,1,2,3\n",
        ((2, 3), "กระบี่", "2020", [1, 2, 3]),
    ),
    "figures that look like Buddhist years": (
        "year,A,B\n2018,2541,2550\n2019,2542,2570\n2020,2543,2540\n",
        ((2, 3), "A", "2018", [2541, 2542, 2543]),
    ),
    "the year in the title alone": (
        "Arrivals by market in 2024\nNo,Country,Jan,Feb,Mar,Total\n1,Fiji,5,6,7,18\n2,Tonga,1,2,3,6\n",
        ((2, 3), "Fiji", "2024-01", [5, 6, 7]),
    ),
    "a negative figure in a side column": (
        "Park,Year,OtherVisits,RecreationVisits,Tents\nA,2020,-3,500,7\nA,2021,4,600,8\nB,2020,5,70,1\nB,2021,6,80,2\n",
        ((2, 2), "A", "2020", [500, 600]),
    ),
    "the same, under names that say nothing": (
        "Park,Year,Egyéb,Látogató\nA,2020,-3,500\nA,2021,4,600\nB,2020,5,70\nB,2021,6,80\n",
        ((2, 2), "A", "2020", [500, 600]),
    ),
    "blocks one under another, in which one region only falls": (
        ",North,,South,\nYear,Count,% change,Count,% change\n"
        + "".join(f"{2020 + at},{10 + at},2,{20 - at},-1\n" for at in range(4))
        + ",East,,West,\nYear,Count,% change,Count,% change\n"
        + "".join(f"{2020 + at},{30 + at},2,{40 + at},3\n" for at in range(4)),
        ((4, 4), "East / Count", "2020", [30, 31, 32, 33]),
    ),
    "a wider block of later years underneath": (
        "Market,2018,2019\nFiji,10,20\nTonga,1,2\nMarket,2020,2021,2022\nFiji,30,40,50\nTonga,3,4,5\n",
        ((2, 5), "Fiji", "2018", [10, 20, 30, 40, 50]),
    ),
    "metadata rows, with years, quarters and months in one column": (
        '"Title","Visits: Europe","Visits: Asia"\n"CDID","AAAA","BBBB"\n"PreUnit","",""\n'
        '"Unit","Thousands","Thousands"\n"Release date","21-06-2024","21-06-2024"\n"Important notes",,\n'
        '"2022","60","600"\n"2023 Q1","33","330"\n"2023 JAN","10","100"\n"2023 FEB","11","110"\n'
        '"2023 MAR","12","120"\n',
        ((2, 3), "Visits: Asia", "2023-01", [100, 110, 120]),
    ),
    "a full table with identifiers and flags": (
        "REF_DATE,GEO,DGUID,Traveller type,UOM,UOM_ID,SCALAR_FACTOR,VECTOR,COORDINATE,VALUE,STATUS,DECIMALS\n"
        "2021-01,Yukon,2016A01,Air,Persons,249,units,v1,1.1,5,,0\n"
        "2021-01,Yukon,2016A01,Land,Persons,249,units,v2,1.2,7,E,0\n"
        "2021-01,Quebec,2016A02,Air,Persons,249,units,v3,2.1,50,,0\n"
        "2021-02,Yukon,2016A01,Air,Persons,249,units,v1,1.1,6,,0\n"
        "2021-02,Yukon,2016A01,Land,Persons,249,units,v2,1.2,,x,0\n"
        "2021-02,Quebec,2016A02,Air,Persons,249,units,v3,2.1,60,,0\n",
        ((3, 2), "Quebec / Air", "2021-01", [50, 60]),
    ),
    "months across, over a row of units": (
        '"Travellers entering 1 2"\n"Frequency: Monthly"\n"Release date: 2024-02-21"\n\n'
        '"Geography","Canada",,\n"Traveller type","January 2023","February 2023","March 2023"\n,"Number",,\n'
        '"Air","1,234,567","23,456","345"\n"Land","5,000","..","7,100"\n\nSymbol legend:\n..,not available\n\n'
        'Footnotes:\n1,"Counts are rounded."\n2,"Excludes crew."\n',
        ((2, 3), "Air", "2023-01", [1234567, 23456, 345]),
    ),
    "a year written once, German months and no header for either": (
        "Tabelle: 00000-0001\nAnkünfte in Beherbergungsbetrieben;;;\nDeutschland;;;\n;;Ankünfte;Übernachtungen\n"
        ";;Anzahl;Anzahl\n2022;November;1100;3100\n;Dezember;1200;3200\n2023;Januar;1300;3300\n"
        ";Februar;1400;3400\n;März;1500;3500\n;April;...;...\n__________\nStand: 01.06.2023 / 10:00:00\n",
        ((1, 5), "Ankünfte", "2022-11", [1100, 1200, 1300, 1400, 1500]),
    ),
    "newest first, with a column of codes": (
        '"Libellé";"Nuitées dans l\'hôtellerie";"Codes"\n"idBank";"010000001";""\n'
        '"Dernière mise à jour";"12/05/2023 12:00";""\n"Période";"";""\n'
        '"2023-T1";"30,5";"P"\n"2022-T4";"40,25";"A"\n"2022-T3";"70";"A"\n',
        ((1, 3), "Nuitées dans l'hôtellerie", "2022-Q3", [70, 40.25, 30.5]),
    ),
    "tabs, with the keys packed into one column": (
        "freq,unit,geo\\TIME_PERIOD\t2020 \t2021 \t2022 \nA,NR,AT\t100 \t110 e\t120 bp\nA,NR,BE\t: \t: c\t50 \n",
        ((2, 3), "AT", "2020", [100, 110, 120]),
    ),
    "SDMX": (
        "DATAFLOW,LAST UPDATE,freq,unit,geo,TIME_PERIOD,OBS_VALUE,OBS_FLAG\n"
        + "".join(
            f"X:TOUR(1.0),14/03/24 23:00:00,M,{unit},{geo},2023-0{month},{value * month},\n"
            for unit, value in (("NR", 100), ("PCH_SM", -1.5))
            for geo in ("NA", "NO")
            for month in (1, 2, 3)
        ),
        ((2, 3), "NA", "2023-01", [100, 200, 300]),
    ),
    "years down and months across, with a total": (
        f"Visitor arrivals\nYear,{','.join(MONTHS)},Total\n2022,{','.join(map(str, range(21, 33)))},318\n"
        "2023,41,42,,,,,,,,,,,83\n",
        ((1, 14), "value", "2022-01", [*range(21, 33), 41, 42]),
    ),
    "years down and numbered quarters across": (
        "Year,1,2,3,4\n2022,50,60,70,80\n2023,51,61,,\n",
        ((1, 6), "value", "2022-Q1", [50, 60, 70, 80, 51, 61]),
    ),
    "Turkish months down and years across": (
        "AYLAR;2022;2023*;Değişim %\nOCAK;1.100.000;1.300.000;18,2\nŞUBAT;1.200.000;;\nMART;900.000;;\n"
        "TOPLAM;3.200.000;1.300.000;\n",
        ((1, 13), "value", "2022-01", [1100000, 1200000, 900000]),
    ),
    "a row of years over a row of quarters": (
        "Nights by region,,,,,,\n,2022,,,,2023,\n,Q1,Q2,Q3,Q4,Q1,Q2\nNorth,10,20,30,40,50,60\nSouth,1,2,3,4,5,7\n",
        ((2, 6), "North", "2022-Q1", [10, 20, 30, 40, 50, 60]),
    ),
    "labels that are written once": (
        '"Guest nights by region, market and month"\n\n" "," ","2023M01","2023M02"\n"Coast","Sweden",10,20\n'
        '" ","Norway",30,40\n"Hills","Sweden",50,60\n" ","Norway",70,..\n',
        ((4, 2), "Coast / Norway", "2023-01", [30, 40]),
    ),
    "headings above blocks of rows": (
        "Market;2021;2022\nCoast;;\n  Home;10;20\n  Abroad;30;40\nHills;;\n  Home;50;60\n  Abroad;70;80\n",
        ((4, 2), "Coast / Abroad", "2021", [30, 40]),
    ),
    "a year on a row of its own above its months": (
        "Mes,Llegadas\n2022,\nNoviembre,10\nDiciembre,20\n2023,\nEnero,30\nFebrero,40\n",
        ((1, 4), "Llegadas", "2022-11", [10, 20, 30, 40]),
    ),
    "a count and its growth under each period": (
        ",2023年1月,,2023年2月,\n,人数,伸率,人数,伸率\n韓国,500,-3.5,600,12.5\n台湾,300,4.5,200,-1.5\n",
        ((2, 2), "台湾 / 人数", "2023-01", [300, 200]),
    ),
    "Arabic months and digits": (
        "السنة,الشهر,السياح\n٢٠٢٢,نوفمبر,١٢٠\n٢٠٢٢,كانون الأول,١٣٠\n٢٠٢٣,يناير,١٤٠\n",
        ((1, 3), "السياح", "2022-11", [120, 130, 140]),
    ),
    "years that straddle two": (
        "Market,2010-11,2011-12,2012-13\nIndia,5,6,7\nNepal,8,9,10\n",
        ((2, 3), "India", "2010", [5, 6, 7]),
    ),
    "series named by numbers, after a row number": (
        ",id,month,y\n0,7,2020-01,5\n1,7,2020-02,6\n2,8,2020-01,7\n3,8,2020-02,9\n",
        ((2, 2), "7", "2020-01", [5, 6]),
    ),
    "figures that look like years": (
        "region,2018,2019,2020\nNorth,1950,2010,2050\nSouth,1990,1999,2020\n",
        ((2, 3), "North", "2018", [1950, 2010, 2050]),
    ),
    "long, with figures that look like years": (
        "year,visitors\n2018,1950\n2019,2010\n2020,2050\n",
        ((1, 3), "visitors", "2018", [1950, 2010, 2050]),
    ),
    "a key with the name of an output column": (
        "scenario,date,nights\nlow,31/01/2020,5\nlow,29/02/2020,6\nhigh,31/01/2020,7\nhigh,29/02/2020,8\n",
        ((2, 2), "high", "2020-01", [7, 8]),
    ),
    "a key down and series across": (
        "Year,Purpose,France,Italy\n2021,Work,1,2\n2021,Rest,3,4\n2022,Work,5,6\n2022,Rest,7,8\n",
        ((4, 2), "Rest / France", "2021", [3, 7]),
    ),
    "series whose names look like months": (
        "series,period,value\nM1,2020-01,5\nM1,2020-02,6\nM2,2020-01,7\nM2,2020-02,9\n",
        ((2, 2), "M1", "2020-01", [5, 6]),
    ),
    "several measures": (
        "city,month,rooms,spending,tourists\nAbha,2020-01,9,100,5\nAbha,2020-02,9,120,6\n"
        "Taif,2020-01,20,300,7\nTaif,2020-02,20,310,8\n",
        ((2, 2), "Abha", "2020-01", [5, 6]),
    ),
    "a mark after each value, in its own column": (
        "Month,France,,Italy,\nJan-19,10,p,20,\nFeb-19,11,,21,r\nMar-19,12,,22,\n",
        ((2, 3), "France", "2019-01", [10, 11, 12]),
    ),
}


@pytest.mark.parametrize("layout", TABLES)
def test_the_layout_is_understood(tmp_path, layout):
    text, (shape, label, first, values) = TABLES[layout]
    file = tmp_path / "table.csv"
    file.write_text(text, encoding="utf-8")
    panel = guess_settings(file).reading.panel
    assert (panel.values.shape, panel.labels[0], panel.periods[0]) == (shape, label, first)
    assert panel.values[0, : len(values)].tolist() == values


def test_a_sheet_for_each_year_is_stacked(tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "years.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Provisional figures")
        for year in (2023, 2022):
            sheet = book.add_worksheet(str(year))
            sheet.write(0, 0, f"{year}年 訪日外客数")
            sheet.write_row(2, 1, [cell for month in range(1, 13) for cell in (f"{month}月", "伸率")] + ["累計"])
            for row, market in enumerate(["韓国", "台湾"], 3):
                counts = [cell for month in range(1, 13) for cell in (year * 100 + month + row * 10**6, -2.5)]
                sheet.write_row(row, 0, [market, *counts, 99])
    panel = guess_settings(tmp_path / "years.xlsx").reading.panel
    assert (panel.labels, panel.periods[0], panel.n_periods) == (("台湾", "韓国"), "2022-01", 24)
    assert panel.values[0, [0, -1]].tolist() == [4202201, 4202312]


@pytest.mark.parametrize(
    "text",
    [
        "Y1,Y2\n" + "".join(f"{9000 + at},{400 + at}\n" for at in range(9)) + "9100,2034\n9200,2017\n9300,2041\n",
        "V1,V2\n" + "".join(f"{1950 + 7 * at},{5000 + at}\n" for at in range(12)),
        "guests,nights\n1987,5000\n2034,5100\n1961,5300\n2017,5200\n1990,5050\n",
        "Index,May 2016,May 2016,May 2016\n,Ø2012,Apr 2016,May 2015\nGuests,120.5,150.1,99.2\nBeds,110.8,140.4,98\n",
        "Market,May 2016,Apr 2016,May 2015\nFiji,10,20,30\nTonga,1,2,3\n",
        "Market,May 2015,May 2016\nFiji,10,20\nTonga,1,2\n",
        "Market,month,visitors\nFiji,2016-05,10\nTonga,2016-05,1\n",
    ],
)
def test_what_is_no_time_series_is_refused(tmp_path, text):
    (file := tmp_path / "table.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=r"not a time series|No table of periods"):
        guess_settings(file)


def test_a_sheet_for_each_month_with_two_buddhist_years(tmp_path):
    sheets = {
        name: [["Province", 2565, 2564], ["A", 50 + at, 40 + at], ["B", 5, 4]]
        for at, name in enumerate(["ม.ค.2565", "ก.พ.2565", "มี.ค.2565"])
    }
    panel = guess_settings(workbook(tmp_path / "a.xlsx", **sheets)).reading.panel
    assert (panel.periods[0], panel.periods[-1]) == ("2021-01", "2022-03")
    assert panel.values[0, [0, 1, 12, 14]].tolist() == [40, 41, 50, 52]


def test_sheets_whose_names_differ_by_a_year_are_stacked(tmp_path):
    sheets = {f"Arrivals {year}": [["Market", *MONTHS], ["Fiji", *range(10, 22)]] for year in (2022, 2023)}
    assert guess_settings(workbook(tmp_path / "a.xlsx", **sheets)).reading.panel.periods[::23] == ["2022-01", "2023-12"]


def test_a_hidden_sheet_is_passed_over_however_large(tmp_path):
    old, new = ([["Market", *years], ["Fiji", *range(len(years))]] for years in (range(2010, 2020), range(2023, 2026)))
    file = workbook(tmp_path / "a.xlsx", hidden=["Markets"], **{"Markets": old, "Markets ": new})
    assert guess_settings(file).reading.panel.periods == ["2023", "2024", "2025"]
    with pytest.raises(InputError, match="hidden sheet 'Markets'"):
        guess_settings(workbook(tmp_path / "b.xlsx", hidden=["Markets"], Cover=[["About"]], Markets=old))


def test_a_question_about_the_main_sheet_is_not_answered_with_another(tmp_path):
    main = [["year", "visitors"], *([year, "1.234"] for year in range(2010, 2020))]
    with pytest.raises(InputError, match=r"data\.decimal"):
        guess_settings(workbook(tmp_path / "a.xlsx", Main=main, Side=[["year", "beds"], [2020, 1], [2021, 2]]))


def test_percent_cells_are_a_rate(tmp_path):
    rows = [["year", "v"], [2020, (0.451, "0.0%")], [2021, (0.5, "0.0%")]]
    panel = guess_settings(workbook(tmp_path / "a.xlsx", Data=rows)).reading.panel
    assert (panel.values.tolist(), panel.measure.maximum) == ([[45.1, 50]], 100)


def test_a_sheet_for_each_fiscal_year(tmp_path):
    sheets = {name: [["Market", *MONTHS[6:], *MONTHS[:6]], ["Fiji", *range(10, 22)]] for name in ("2011-12", "2012-13")}
    panel = guess_settings(workbook(tmp_path / "a.xlsx", **sheets), {"year_starts": 7}).reading.panel
    assert panel.periods[::23] == ["2011-07", "2013-06"]


@pytest.mark.parametrize("years", [("2009/10", "2010/11"), ("2011-12", "2012-13")])
@pytest.mark.parametrize(
    "text",
    [
        "Year,Quarter,Visitors\n" + "".join(f"{{{at // 4}}},Q{at % 4 + 1},{100 + at}\n" for at in range(8)),
        "Year,Q1,Q2,Q3,Q4\n{0},100,101,102,103\n{1},104,105,106,107\n",
        "Quarter,{0},{1}\n" + "".join(f"Q{at + 1},{100 + at},{104 + at}\n" for at in range(4)),
        ",{0},,,,{1},,,\nMarket,Q1,Q2,Q3,Q4,Q1,Q2,Q3,Q4\nFiji,100,101,102,103,104,105,106,107\n",
    ],
)
def test_fiscal_years_that_look_like_months_hold_their_quarters(tmp_path, text, years):
    (tmp_path / "a.csv").write_text(text.format(*years))
    panel = guess_settings(tmp_path / "a.csv", {"year_starts": 4}).reading.panel
    assert (panel.periods[0], panel.values.tolist()) == (f"{years[0][:4]}-Q2", [list(range(100, 108))])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Year,Guests,,Year,Guests\n2010,1,,2013,4\n2011,2,,2014,5\n2012,3,,2015,6\n", "go on beside itself"),
        (
            "Period,Season,Guests\n" + "".join(f"2019-0{at // 4 + 1},Q{at % 4 + 1},{50 + at}\n" for at in range(12)),
            "could not be placed",
        ),
    ],
)
def test_periods_are_neither_left_out_nor_taken_for_series(tmp_path, text, said):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=said):
        guess_settings(tmp_path / "a.csv")
