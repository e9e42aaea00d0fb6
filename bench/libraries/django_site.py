"""Django: serves pages through its test client, with middleware, the ORM on SQLite, forms and templates."""
import sys
import zlib

import django
from django import forms
from django.conf import settings
from django.db import connection, models
from django.http import HttpRequest, HttpResponse
from django.template import Context, Engine
from django.test import Client
from django.urls import path

settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], MIDDLEWARE=["django.middleware.common.CommonMiddleware"],
                   DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}})
django.setup()
PAGE = Engine().from_string("""<h1>{{ shelf|title }}</h1>{{ form.errors|length }}
{% for book in books %}<p class="{% cycle 'a' 'b' %}">{{ book.title|truncatechars:12 }} {{ book.pages|floatformat:1 }}{% endfor %}""")


class Book(models.Model):
    title = models.CharField(max_length=40)
    shelf = models.CharField(max_length=10, db_index=True)
    pages = models.IntegerField()

    class Meta:
        app_label = "library"


class BookForm(forms.ModelForm):
    class Meta:
        model = Book
        fields = ["title", "shelf", "pages"]


def shelf_page(request: HttpRequest, shelf: str) -> HttpResponse:
    form = BookForm(request.POST)
    if form.is_valid():
        form.save()
    books = Book.objects.filter(shelf=shelf, pages__gt=10).order_by("-pages", "id")[:10]
    return HttpResponse(PAGE.render(Context({"shelf": shelf, "form": form, "books": books})))


urlpatterns = [path("shelf/<slug:shelf>/", shelf_page)]


def main(scale: float) -> None:
    with connection.schema_editor() as editor:
        editor.create_model(Book)
    client, checksum = Client(), 0
    for visit in range(int(400 * scale)):
        shelf = f"s{visit % 9}"
        book = {"title": f"Volume <{visit}> of many", "shelf": shelf, "pages": visit * 37 % 500 if visit % 10 else "many"}
        checksum = zlib.crc32(client.post(f"/shelf/{shelf}/", book).content, checksum)
    print(checksum)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)
