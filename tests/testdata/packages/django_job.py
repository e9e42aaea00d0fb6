"""A new Django project migrates on SQLite, and its admin site serves a login."""
import http.cookiejar
import os
import re
import subprocess
import sys
import threading
import urllib.parse
import urllib.request


def run(*arguments):
    subprocess.run([sys.executable, *arguments], check=True)


run("-m", "django", "startproject", "shop", ".")
run("manage.py", "migrate")

sys.path.insert(0, os.getcwd())
from django.contrib.auth import get_user_model  # noqa: E402
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler  # noqa: E402
from shop.wsgi import application  # noqa: E402

get_user_model().objects.create_superuser("ada", password="engine")
server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
server.set_app(application)
threading.Thread(target=server.serve_forever, daemon=True).start()
browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar()))


def visit(path, **form):
    with browser.open(f"http://127.0.0.1:{server.server_port}{path}", urllib.parse.urlencode(form).encode() or None) as response:
        page = response.read().decode()
    print(response.status, urllib.parse.urlsplit(response.url).path, re.search("<title>(.*)</title>", page)[1])
    return page


login = visit("/admin/")
assert "Log in | Django site admin" in login
token = re.search('name="csrfmiddlewaretoken" value="(.*?)"', login)[1]
assert "Site administration" in visit("/admin/login/?next=/admin/", username="ada", password="engine", csrfmiddlewaretoken=token)
assert ">ada</a>" in visit("/admin/auth/user/")
