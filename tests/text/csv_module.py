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
