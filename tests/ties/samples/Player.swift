let volume = 11

struct Player {
    var name: String = "x"

    init(name: String) { self.name = name }

    @MainActor
    func play(track id: Int) -> Bool {
        let next: Int = id + 1
        for x in xs { log(level: next, "a \(next)", a.b) }
        return (true)
    }
}

extension Player {
    func stop() {}
}

enum State { case idle, busy }
protocol Source { func load() }
