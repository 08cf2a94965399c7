#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
/* more */
char now[40][80], later[40][80];
void show(void) {
    for (int y = 0; y < 40; y++) {
        for (int x = 0; x < 80; x++) putchar(now[y][x] ? 'O' : ' ');
        puts("");
    }
}
int main(int count, char **words) {
    /* first */
    FILE *file = fopen(words[1], "rb");
    int byte;
    for (int at = 0; at < 400 && (byte = getc(file)) != EOF; at++)
        for (int i = 0; i < 8; i++) now[at / 10][at % 10 * 8 + i] = byte >> (7 - i) & 1;
    for (int step = 0; step < atoi(words[2]); step++) {
        for (int y = 0; y < 40; y++)
            for (int x = 0; x < 80; x++) {
                int near = -now[y][x];
                for (int v = y - 1; v < y + 2; v++)
                    for (int u = x - 1; u < x + 2; u++) near += u >= 0 && v >= 0 && u < 80 && v < 40 && now[v][u];
                later[y][x] = (near | now[y][x]) == 3;
            }
        memcpy(now, later, sizeof now);
    }
    show();
}
