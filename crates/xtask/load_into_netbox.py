"""Posts each CSV file of an export to NetBox's own import view, and counts what arrived.

Usage: load_into_netbox.py FOLDER ARCHIVE. The database is kept in FOLDER, and the imports are rolled back.
"""

import csv
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

MODELS = {
    "sites": "site",
    "manufacturers": "manufacturer",
    "device-roles": "devicerole",
    "device-types": "devicetype",
    "racks": "rack",
    "devices": "device",
    "interfaces": "interface",
    "cables": "cable",
}

# It runs in NetBox's shell, with IMPORTS set before it.
LOAD = """
import re
from django.apps import apps
from django.contrib.auth import get_user_model
from django.db import transaction
from django.test import Client
from django.urls import reverse

with transaction.atomic():
    client = Client()
    client.force_login(get_user_model().objects.create(username="loader", is_superuser=True))
    for name, model, text, rows in IMPORTS:
        objects = apps.get_model("dcim", model).objects
        before = objects.count()
        form = {"data": text, "format": "csv", "csv_delimiter": ",", "import_method": "direct"}
        reply = client.post(reverse(f"dcim:{model}_bulk_import"), form)
        if reply.status_code != 302:
            raise SystemExit(f"{name} was refused: {re.findall('Record [^<]*', reply.content.decode())}")
        if objects.count() - before != rows:
            raise SystemExit(f"{name} has {rows} rows, and made {objects.count() - before} objects")
        print(f"{name}: {rows} loaded")
    transaction.set_rollback(True)
"""


def imports(archive: Path) -> list[tuple[str, str, str, int]]:
    """Each file's name, model, text and number of rows, in the order in which they load."""
    found = []
    with zipfile.ZipFile(archive) as files:
        for name in sorted(files.namelist()):
            text = files.read(name).decode()
            kind = re.sub(r"^\d-|(-\d+)?\.csv$", "", name)
            found.append((name, MODELS[kind], text, len(list(csv.DictReader(text.splitlines())))))
    return found


def configure(root: Path, sockets: Path) -> None:
    if not root.exists():
        subprocess.run(["netbox", "setup", "--target", root], check=True)
    redis = f"unix://{sockets}/redis"
    settings = {
        "ALLOWED_HOSTS": ["testserver"],
        "DATABASES": {"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "postgres", "USER": "netbox", "HOST": str(sockets)}},
        "REDIS": {"tasks": {"URL": redis}, "caching": {"URL": redis}},
        "SECRET_KEY": "for a database that holds nothing and listens to no network" * 2,
        "ISOLATED_DEPLOYMENT": True,
    }
    (root / "conf/configuration.py").write_text("".join(f"{key} = {value!r}\n" for key, value in settings.items()))


def main(folder: Path, archive: Path) -> None:
    root, sockets = folder / "netbox", folder / "servers"
    database, user = sockets / "database", "nobody" if os.geteuid() == 0 else None
    sockets.mkdir(exist_ok=True)
    if user:
        shutil.chown(sockets, user)

    def postgres(*command: str | Path) -> None:
        subprocess.run(command, check=True, user=user, cwd=sockets, stdout=subprocess.DEVNULL)

    def netbox(*arguments: str) -> None:
        subprocess.run(["netbox", *arguments], check=True, env={**os.environ, "NETBOX_ROOT": str(root)})

    if not database.exists():
        postgres("initdb", "--username=netbox", "--encoding=UTF8", "--no-locale", database)
    configure(root, sockets)
    postgres("pg_ctl", "start", "--wait", "-D", database, "-o", f"-h '' -k {sockets} -c fsync=off")
    redis = subprocess.Popen(["redis-server", "--port", "0", "--unixsocket", sockets / "redis", "--save", ""], stdout=subprocess.DEVNULL)
    try:
        netbox("migrate", "--verbosity", "0")
        script = folder / "load.py"
        script.write_text(f"IMPORTS = {imports(archive)!r}\n{LOAD}")
        netbox("shell", "--command", f"exec(open({str(script)!r}).read(), {{}})")
    finally:
        redis.terminate()
        postgres("pg_ctl", "stop", "-D", database)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
