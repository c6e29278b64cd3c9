// expect: ok
// java: 11
// A value that the constructor put behind a final field is seen whole, even if it has been removed since.
public class FinalFieldLeadsToRemovedEntry {
    static class Entry {
        int size = 1;
    }

    static class Table {
        final Entry[] entries = {new Entry()};
    }

    static Table shared;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            Table table = new Table();
            shared = table;
            table.entries[0] = null;
        }).start();
        Table seen = shared;
        Entry entry = seen == null ? null : seen.entries[0];
        assert entry == null || entry.size == 1;
    }
}
