import subprocess

from tests.support.needs import program


def self_signed(folder, name="127.0.0.1"):
    """The paths of a certificate for that address and of its key."""
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    command = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN={name}".split()
    command += ["-addext", f"subjectAltName=IP:{name}", "-out", certificate, "-keyout", key]
    subprocess.run([program("openssl"), *command], check=True, capture_output=True)
    return certificate, key
