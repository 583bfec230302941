#include <stdlib.h>

#define BUFFER_MAX 4096
#define GROW(size) \
    ((size) * 2)

typedef struct {
    char *data;
} buffer_t;

struct chunk {
    struct chunk *next;
};

static int reserve(buffer_t *buffer, size_t size);
extern void buffer_log(const char *format, ...);

static const char *names[] = {
    "in", "out",
};

static int
reserve(buffer_t *buffer,
        size_t size)
{
    int result = 0;
#ifdef DEBUG
    puts("}");
#endif
    return result;
}

#ifdef _WIN32
char **buffer_lines(void) { return split("\r\n"); }
#else
char **buffer_lines(void) { return split("\n"); }
#endif
