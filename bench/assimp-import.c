/* Imports one file with assimp's library, for the builds of assimp 6 that come without a command. */
#include <assimp/cimport.h>

int main(int count, char **arguments) { return count == 2 && aiImportFile(arguments[1], 0) ? 0 : 1; }
