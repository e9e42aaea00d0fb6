"""requests fetches from Flask over HTTPS. SSL_CERT_FILE names the server's certificate."""
import logging
import os
import ssl
import threading

import flask
import requests
from werkzeug.serving import make_server

app = flask.Flask(__name__)
app.secret_key = "for this test"


@app.post("/notes/<name>")
def save(name):
    flask.session["name"] = name
    return {"size": len(flask.request.files["note"].read())}


@app.get("/")
def home():
    return flask.render_template_string("<p>{{ session.name }}</p>")


class SystemTrust(requests.adapters.HTTPAdapter):
    """requests by itself trusts only certifi's list."""

    def init_poolmanager(self, *args, **options):
        super().init_poolmanager(*args, ssl_context=ssl.create_default_context(), **options)


def session(adapter):
    new = requests.Session()
    new.trust_env = False  # no proxy
    new.mount("https://", adapter)
    return new


logging.getLogger("werkzeug").disabled = True
serving = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
serving.load_cert_chain(os.environ["SSL_CERT_FILE"], password="secret")
server = make_server("127.0.0.1", 0, app, threaded=True, ssl_context=serving)
threading.Thread(target=server.serve_forever, daemon=True).start()
site = f"https://localhost:{server.port}"

with session(SystemTrust()) as client:
    assert client.post(f"{site}/notes/<é>", files={"note": bytes(300_000)}).json() == {"size": 300_000}
    page = client.get(site)
    assert page.text == "<p>&lt;é&gt;</p>"
    print(page.status_code, page.headers["content-type"], client.get(f"{site}/absent").status_code)

for adapter, address in (requests.adapters.HTTPAdapter(), site), (SystemTrust(), f"https://127.0.0.1:{server.port}"):
    try:
        session(adapter).get(address)
    except requests.exceptions.SSLError as error:
        print(error.args[0].reason.args[0].verify_message)
    else:
        raise AssertionError("an unknown issuer or a wrong name was accepted")
