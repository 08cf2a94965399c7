#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int now[14][22], later[14][22];
int main(void) {
    for (int i = 0; i < 14 * 22; i++) now[i / 22][i % 22] = rand() % 3 == 0;
    for (int step = 0; ; step++) {
        printf("\033[H\033[2JGeneration %d\n", step);
        for (int y = 0; y < 14; y++) {
            for (int x = 0; x < 22; x++) {
                int near = -now[y][x];
                for (int i = 0; i < 9; i++) near += now[(y + 13 + i / 3) % 14][(x + 21 + i % 3) % 22];
                later[y][x] = (near | now[y][x]) == 3;
                printf(now[y][x] ? "\033[42m  \033[0m" : "  ");
            }
            puts("");
        }
        memcpy(now, later, sizeof now);
        usleep(1000);
    }
}
