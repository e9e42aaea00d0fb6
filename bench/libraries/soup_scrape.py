"""Beautiful Soup: parses sloppy pages with html5lib and html.parser, and picks them apart with CSS selectors."""
import sys
import zlib

from bs4 import BeautifulSoup


def page(number: int) -> str:
    rows = "".join(f'<tr class="{"odd" if i % 2 else "even"}"><td><a href="/item/{number}/{i}">Item &amp; {i}</a>'
                   f"<td class=price>{i * number % 97}.50<td><p>Caf&eacute; <b>in <i>stock</b></i><br>today" for i in range(60))
    return f"<!doctype html><title>Page {number}</title><div id=main><table>{rows}</table></div><!-- end -->"


def main(scale: float) -> None:
    checksum = 0
    for number in range(int(20 * scale)):
        soup = BeautifulSoup(page(number), "html5lib" if number % 2 else "html.parser")
        links = [link["href"] for link in soup.select("#main tr.odd > td a[href^='/item']")]
        prices = [cell.get_text(strip=True)[:5] for cell in soup.find_all("td", class_="price")]
        checksum = zlib.crc32(f"{links}{prices}{soup}".encode(), checksum)
    print(checksum)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)
