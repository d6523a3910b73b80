/* ask_c QUERY BOARD MOVES [NAME VALUE]...: prints the C API's result as JSON. "-" means null. On
 * failure, prints the message to stderr and exits with the slidebase_status. */
#include <slidebase.h>
#include <stdio.h>
#include <string.h>

static const char* to_nullable(const char* text) { return strcmp(text, "-") == 0 ? NULL : text; }

int main(int argc, char** argv) {
  slidebase_solver* solver = NULL;
  if (argc < 4 || slidebase_solver_create(NULL, NULL, &solver) != SLIDEBASE_OK)
    return SLIDEBASE_INTERNAL;
  const slidebase_status status = slidebase_ask(solver, argv[1], to_nullable(argv[2]),
                                                to_nullable(argv[3]), (const char* const*)argv + 4);
  printf("%s", slidebase_json(solver));
  if (status != SLIDEBASE_OK) fprintf(stderr, "%s", slidebase_last_error());
  slidebase_solver_close(solver);
  return (int)status;
}
