namespace Shop.Billing;

public class Invoice : IPayable
{
    public const int Days = 30, Grace = 5;
    public string Name { get; set; }

    [Obsolete("use Total")]
    public int Sum(int rate)
    {
        // c
        var net = rate * 2;
        foreach (var x in xs) { Log(net, level: 'a', $"n {net}"); }
        return (net);
    }

    public Invoice() { }
    enum State { Open, Paid }
}
