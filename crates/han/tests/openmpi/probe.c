// Starts MPI, then broadcasts as many bytes as each argument says. "sum" makes an allreduce instead.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    static char buffer[1 << 16];
    int one = 1, sum;
    MPI_Init(&argc, &argv);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "sum") == 0)
            MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        else
            MPI_Bcast(buffer, atoi(argv[i]), MPI_BYTE, 0, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
