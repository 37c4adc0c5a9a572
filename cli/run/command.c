// hone run: an unchanged program, with its large BLAS and LAPACK calls on the device.
#include "commands.h"
#include "process.h"
#include "report.h"
#include "run/program.h"
#include "run/summary.h"

static const cli_option options[] = {
    {'r', "report", NULL,
     "when the program ends, say which calls ran on the device, and why the others did not", NULL},
    CLI_DEVICE_OPTION,
    CLI_HELP_OPTION,
    {0}};

#ifdef __linux__
static int run_and_report(char *const *words) {
  const blas_tally *tally = NULL;
  const char *out_of_reach = cli_why_out_of_reach(words[0]);
  int wait_status = 0, code = cli_exit_code(cli_make_tally(&tally));
  if (code == CLI_DONE)
    code = cli_run_as_child(words, &wait_status);
  if (code != CLI_DONE)
    return code;
  cli_summarise_run(tally, words[0], out_of_reach);
  cli_end_likewise(wait_status);
}

static int run(const cli_arguments *arguments) {
  const int code = cli_exit_code(cli_preload_library());
  if (code != CLI_DONE)
    return code;
  if (arguments->selector)
    cli_set_variable("HONE_DEVICE", arguments->selector);
  const bool reports = arguments->setting_count > 0;
  return (reports ? run_and_report : cli_become)(arguments->operands);
}
#else
static int run(const cli_arguments *arguments) {
  (void)arguments;
  return cli_fail("hone run is not available on this system: it needs Linux");
}
#endif

const cli_command cli_run = {
    .name = "hone run",
    .summary = "run a program as it is, with large BLAS and LAPACK calls on the device",
    .description =
        "Runs the program and its children with their large matrix products, and their LU, "
        "Cholesky and QR factorisations, solves and inverses, on the device. Every other call goes "
        "to the program's own library, and so does any that the device cannot finish. It needs "
        "Linux.\n\n"
        "A call moves only where that has proved faster. HONE_OFFLOAD=always moves all that may, "
        "and HONE_OFFLOAD=never none.\n\n"
        "What follows PROGRAM is the program's. So is the exit code, except for 127 if there is no "
        "such program, and 126 if it cannot be executed.",
    .examples = "hone run python3 fit.py\n"
                "hone run --report Rscript model.R",
    .options = options,
    .operands = "PROGRAM [ARGUMENT]...",
    .fewest_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .operands_are_a_program = true,
    .run = run};
