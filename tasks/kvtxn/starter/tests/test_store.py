from kvtxn import Store


def test_a_value_can_be_read_back():
    store = Store()
    store.set("colour", "red")
    assert store.get("colour") == "red"


def test_a_deleted_key_is_gone():
    store = Store()
    store.set("colour", "red")
    assert store.delete("colour") is True
    assert store.get("colour") is None
