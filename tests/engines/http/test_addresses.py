import pytest

from engines.http.addresses import AllowList
from engines.refusal import Refusal

PUBLIC = "8.8.8.8 172.32.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::8.8.8.8 2002:808:808::1"
NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.0.9 168.63.129.16 169.254.169.254 172.16.0.1
    192.0.0.192 192.0.2.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 ff0e::1 2001:db8::1 2001:0:808:808::80ff:fffe
    ::ffff:127.0.0.1 ::ffff:a00:1 ::ffff:0:10.0.0.1 ::127.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::808:808
    2002:7f00:1::1 2002:a9fe:a9fe::1
"""


@pytest.mark.parametrize("address", PUBLIC.split())
def test_public_addresses_are_permitted(address):
    assert AllowList().permits(address)


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_every_other_address_is_refused(address):
    assert not AllowList().permits(address)


@pytest.mark.parametrize("text", ["", "localhost", "2130706433", "127.1", "0177.0.0.1"])
def test_what_is_not_plainly_an_address_is_refused(text):
    assert not AllowList().permits(text)


def test_addresses_and_networks_open_only_themselves():
    allowed = AllowList.parse([" 10.1.2.3/16 ", "", "192.168.0.7", "[::1]"])
    assert all(map(allowed.permits, ["10.1.200.1", "::ffff:10.1.0.1", "192.168.0.7", "::1"]))
    assert not any(map(allowed.permits, ["10.2.0.1", "192.168.0.8", "127.0.0.1"]))


def test_names_match_whole_and_in_the_form_that_urls_use():
    allowed = AllowList.parse(["Images.Lab.test.", "çiçek.test"])
    assert all(map(allowed.trusts_name, ["images.lab.test", "images.lab.test.", "xn--iek-1lab.test"]))
    assert not any(map(allowed.trusts_name, ["lab.test", "a.images.lab.test", "images.lab.test.other.test"]))


@pytest.mark.parametrize("entry", ["10.0.0.0/33", "10.0.0.256", "http://lab.test", "lab.test:80", "*", "a b"])
def test_a_malformed_entry_is_named(entry):
    with pytest.raises(Refusal, match="EVALSITE_FETCH_ALLOW") as refusal:
        AllowList.parse([entry])
    assert entry in str(refusal.value)
