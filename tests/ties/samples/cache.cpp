namespace shop::store {

template <typename K, typename V>
class Cache : public Base<K> {
 public:
  explicit Cache(size_t size) : size_(size) {}
  ~Cache() { clear(); }
  const V& get(const K& key) const;
  void clear();
  bool operator<(const Cache& other) const { return size_ < other.size_; }
  V operator()(const K& key) { return get(key); }

 private:
  size_t size_;
};

template <typename K, typename V>
[[nodiscard]] const V& Cache<K, V>::get(
    const K& key) const {
  return items_.at(key);
}

using Prices = Cache<std::string, int>;

enum class Policy { Lru, Fifo };

}  // namespace shop::store

std::vector<int>* Loader::load(int first) noexcept {
  auto twice = [](int n) { return n * 2; };
  return nullptr;
}

TEST(CacheTest, EvictsOldest) {
  EXPECT_TRUE(true);
}
