import csv
import io

from support import raises

rows = [["a", "é,€", 'say "hi"', "two\nlines", ""], [""], []]
for options in {}, {"quoting": csv.QUOTE_ALL}, {"delimiter": "€", "escapechar": "\\", "doublequote": False}:
    file = io.StringIO(newline="")
    csv.writer(file, **options).writerows(rows)
    file.seek(0)
    assert list(csv.reader(file, **options)) == rows

file = io.StringIO(newline="")
csv.writer(file, quoting=csv.QUOTE_STRINGS).writerow([1.5, "a", None])
assert file.getvalue() == '1.5,"a",\r\n'
assert list(csv.reader([file.getvalue()], quoting=csv.QUOTE_STRINGS)) == [[1.5, "a", None]]
assert list(csv.reader(["a;  b"], "excel", delimiter=";", skipinitialspace=True)) == [["a", "b"]]
with raises(csv.Error, "',' expected after '\"'"):
    list(csv.reader(['"a"b'], strict=True))
with raises(csv.Error, "need to escape, but no escapechar set"):
    csv.writer(file, quoting=csv.QUOTE_NONE).writerow([","])

# Plain fields are taken several at a time, and may be followed by any other kind.
assert list(csv.reader(['a,bc,"d,e",f é,, g,h"i,', "j,k\r\n"])) == [["a", "bc", "d,e", "f é", "", " g", 'h"i', ""], ["j", "k"]]
assert list(csv.reader(["a  b\tc d"], delimiter=" ", skipinitialspace=True)) == [["a", "b\tc", "d"]]
assert list(csv.reader(['1,2.5,"x"'], quoting=csv.QUOTE_NONNUMERIC)) == [[1.0, 2.5, "x"]]
assert list(csv.reader(['"a","é","b""c","d"e,"f', 'g","",h'])) == [["a", "é", 'b"c', "de", "fg", "", "h"]]
assert list(csv.reader(['aé"b"ç"c"'], delimiter="ç")) == [['aé"b"', "c"]]
limit = csv.field_size_limit(3)
assert list(csv.reader(['ééé,"東東東",abc,'])) == [["ééé", "東東東", "abc", ""]]
with raises(csv.Error, "field larger than field limit (3)"):
    list(csv.reader(["éééé,a"]))
csv.field_size_limit(limit)
