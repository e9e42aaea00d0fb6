#include <errno.h>
#include <pthread.h>
#include <stdarg.h>

struct point { double x, y; };
struct polygon { const char *name; int count; struct point *corners; };

int calls;

struct point midpoint(struct point a, struct point b) {
    calls++;
    return (struct point){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

double sum_over(const struct polygon *shape, double (*measure)(struct point, const char *)) {
    double total = 0;
    for (int i = 0; i < shape->count; i++) total += measure(shape->corners[i], shape->name);
    return total;
}

/* Each of the count arguments is a pair of an int and a double. */
double weigh(int count, ...) {
    va_list pairs;
    va_start(pairs, count);
    double total = 0;
    while (count--) {
        int weight = va_arg(pairs, int);
        total += weight * va_arg(pairs, double);
    }
    va_end(pairs);
    return total;
}

int divide(int x, int y, int *quotient, int *remainder) {
    if (y == 0) return errno = EDOM, -1;
    *quotient = x / y;
    *remainder = x % y;
    return 0;
}

static const char *remembered;
void remember(const char *text) { remembered = text; }
const char *recall(void) { return remembered; }

static __thread int own;
int count_on_this_thread(void) { return ++own; }

void *on_new_thread(void *(*run)(void *), void *argument) {
    pthread_t thread;
    pthread_create(&thread, 0, run, argument);
    pthread_join(thread, &argument);
    return argument;
}
