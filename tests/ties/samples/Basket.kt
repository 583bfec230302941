package shop

const val LIMIT = 20

class Basket(val owner: String) {
    val size: Int = 0

    @Deprecated("old")
    fun add(item: String): Int {
        val next: Int = size + 1
        for (x in xs) log(level = next, "a $next ${next.b}")
        return (next)
    }

    companion object {
        fun empty() = Basket("")
    }
}

fun String.slug() = lowercase()

enum class State { OPEN, PAID }
