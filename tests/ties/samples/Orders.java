package shop;

@Service
public class Orders<T> extends Base implements Closeable {
    private static final int LIMIT = 100;

    public Orders(Repository repository) {
        this.repository = repository;
    }

    /** Places an order. */
    @Transactional(
        readOnly = false)
    public <R> List<R> place(Cart cart,
                             User user) throws IOException {
        return save(cart, "}");
    }

    public void close() {}

    public void place(Cart cart) {
        place(cart, guest());
    }

    enum State {
        OPEN, PAID;

        boolean isFinal() { return this == PAID; }
    }

    record Line(String sku, int count) {}
}
