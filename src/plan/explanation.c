#include "plan/explanation.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "plan/solver.h"
#include "tuning/shape_text.h"

// A problem needs no buffers, so it can be far larger than a call could be.
enum { MOST_NOTES = 1 << 18 };

void hn_explanation_destroy(hn_explanation *explanation) {
  free(explanation->choices);
  free(explanation->steps);
}

void hn_explanation_clear(hn_explanation *explanation) {
  explanation->choice_count = explanation->step_count = 0;
  explanation->split = 0;
  explanation->passed_over[0] = '\0';
}

static hone_status check_room(int count) {
  if (count < MOST_NOTES)
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_SIZE, "problem",
                 "the problem takes over %d steps, which is too many to explain", MOST_NOTES);
}

hone_status hn_open_choice(hn_explanation *explanation, const hn_shape *shape,
                           const hn_candidate *candidate) {
  HN_TRY(check_room(explanation->choice_count));
  hn_noted_choice *choices = hn_make_room(explanation->choices, explanation->choice_count,
                                          &explanation->choice_room, sizeof *choices);
  if (!choices)
    return hn_fail_memory();
  choices[explanation->choice_count] =
      (hn_noted_choice){*shape, *candidate, candidate->config, explanation->open - 1};
  explanation->choices = choices;
  explanation->open = ++explanation->choice_count;
  return HONE_SUCCESS;
}

void hn_close_choice(hn_explanation *explanation) {
  explanation->open = explanation->choices[explanation->open - 1].outer + 1;
  explanation->split = 0;
}

hone_status hn_note_step(hn_explanation *explanation, const hn_variant *variant, int64_t groups,
                         int64_t scratch_bytes) {
  HN_TRY(check_room(explanation->step_count));
  hn_noted_step *steps = hn_make_room(explanation->steps, explanation->step_count,
                                      &explanation->step_room, sizeof *steps);
  if (!steps)
    return hn_fail_memory();
  steps[explanation->step_count++] =
      (hn_noted_step){variant->source, explanation->open - 1,         variant->group_size,
                      groups,          hn_max(explanation->split, 1), scratch_bytes};
  explanation->steps = steps;
  explanation->split = 0;
  return HONE_SUCCESS;
}

void hn_note_verdict(hn_explanation *explanation, const char *verdict) {
  if (explanation && explanation->open)
    hn_append(explanation->choices[explanation->open - 1].candidate.origin, HN_ORIGIN_BYTES, "; %s",
              verdict);
}

void hn_note_passed_over(hn_explanation *explanation, const hn_space *solver, const char *reason) {
  char line[sizeof explanation->passed_over / 2] = "";
  hn_append(line, sizeof line, "%s: %.*s", solver->name, (int)strcspn(reason, "\n"), reason);
  const char *notes = explanation->passed_over;
  for (const char *known = notes; (known = strstr(known, line)); known++)
    if (known == notes || known[-1] == '\n')
      return;
  hn_append(explanation->passed_over, sizeof explanation->passed_over, "%s\n", line);
}

// A sum goes before a copy of as many elements.
static double work_of(const hn_shape *shape) {
  const hn_family_traits *family = &hn_families[shape->family];
  const int64_t results = hn_product(hn_shape_size(shape, family->c.sizes[0]),
                                     hn_shape_size(shape, family->c.sizes[1]));
  return (double)hn_product(results, shape->batch) * (double)hn_sum_length(shape) *
         (family->sum == '1' ? family->density / 4 : family->density);
}

const hn_noted_choice *hn_main_choice(const hn_explanation *explanation) {
  const hn_noted_choice *most = NULL;
  for (int i = 0; i < explanation->choice_count; i++) {
    const hn_noted_choice *choice = &explanation->choices[i];
    if (choice->outer < 0 && (!most || work_of(&choice->shape) > work_of(&most->shape)))
      most = choice;
  }
  return most;
}

// Notes each solver before the chosen one whose presets for this class are all unsupported. Another
// vendor's need no word.
static void note_unsupported(hn_explanation *explanation, const hn_device *device,
                             const hn_noted_choice *chosen) {
  const hn_shape *shape = &chosen->shape;
  const hn_class shape_class = hn_classify_on(device, shape);
  for (const hn_backend *const *backend = hn_backends; *backend; backend++) {
    const bool is_foreign =
        (*backend)->is_for_one_vendor && strcmp((*backend)->name, device->profile.vendor) != 0;
    for (const hn_solver *const *solver = (*backend)->solvers; *solver; solver++) {
      const hn_space *space = &(*solver)->space;
      if (space == chosen->candidate.config.space)
        return;
      if (is_foreign || space->family != shape->family || !hn_is_offered(space, device))
        continue;
      const char *reason = hn_why_presets_unsupported(space, device, shape->precision, shape_class);
      if (reason)
        hn_note_passed_over(explanation, space, reason);
    }
  }
}

static void describe(const hn_noted_choice *chosen, const hn_device *device, hone_choice *choice) {
  *choice = (hone_choice){0};
  hn_append(choice->origin, sizeof choice->origin, "%s",
            chosen ? chosen->candidate.origin : "built in, with nothing to tune");
  if (!chosen)
    return;
  hn_append(choice->family, sizeof choice->family, "%s", hn_family_name(chosen->shape.family));
  hn_append(choice->shape_class, sizeof choice->shape_class, "%s",
            hn_class_name(hn_classify_on(device, &chosen->shape)));
  hn_config_format(&chosen->candidate.config, choice->parameters);
  hn_shape_format(&chosen->shape, choice->problem);
}

void hn_describe_choice(hn_explanation *explanation, const hn_device *device, hone_choice *choice) {
  const hn_noted_choice *chosen = hn_main_choice(explanation);
  describe(chosen, device, choice);
  if (chosen)
    note_unsupported(explanation, device, chosen);
  memcpy(choice->passed_over, explanation->passed_over, sizeof choice->passed_over);
}

void hn_describe_step(const hn_explanation *explanation, const hn_device *device, int index,
                      hone_step *step) {
  const hn_noted_step *noted = &explanation->steps[index];
  *step = (hone_step){.work_groups = noted->groups,
                      .group_size = noted->group_size,
                      .split = noted->split,
                      .scratch_bytes = noted->scratch_bytes};
  hn_append(step->kernel, sizeof step->kernel, "%s", noted->source->name);
  describe(noted->choice < 0 ? NULL : &explanation->choices[noted->choice], device, &step->choice);
}
