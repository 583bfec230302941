class Cart
{
    public int Limit() { return 50; }
}
