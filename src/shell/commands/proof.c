/* Writing and checking proofs. */
#include "entente/coalition/proof.h"
#include "../render/information.h"
#include "../render/render.h"
#include "../session/hiring.h"
#include "../session/information.h"
#include "../session/overwrite.h"
#include "../session/run_object.h"
#include "../session/setup.h"
#include "commands.h"
#include "entente/base/json_text.h"
#include "entente/base/option.h"
#include "entente/base/pulse.h"

static struct run *begin_certify(struct call *call)
{
    struct problem *problem = session_problem(call->session, call->options, call->error);
    char *path = call_path(call, 0);
    char *absolute = file_absolute(path);
    const struct output output = call_output(call, path, CONTENT_PROOF);
    /* A saved run is begun again whatever has become of its file: it is asked about at the end. */
    const bool ready =
        problem && (call->memo || output_is_allowed(call->session, output, call->error));
    if (!call->memo)
        call->memo = json_pack("{sososb}", "path", result_bytes(absolute), "shown",
                               result_text(path), "replace", output.replace);
    struct run *run = ready ? certify_start(problem, call->error) : NULL;
    free(absolute);
    free(path);
    problem_free(problem);
    return run;
}

static bool write_proof(struct call *call, struct run_object *self)
{
    report_information(self->subject, self->options, call->result);
    if (!self->run->product)
        return true;
    char *path = result_to_bytes(json_object_get(self->memo, "path"));
    struct file_draft draft;
    const struct output output = {.path = path ? path : "",
                                  .content = CONTENT_PROOF,
                                  .replace = result_get_flag(self->memo, "replace")};
    const bool opened = output_open(&draft, call->session, output, call->error);
    free(path);
    if (!opened)
        return false;
    json_dumpf(self->run->product, draft.stream, JSON_COMPACT | JSON_REAL_PRECISION(15));
    fputc('\n', draft.stream);
    json_object_set(call->result, "file", json_object_get(self->memo, "shown"));
    return file_draft_commit(&draft, call->error);
}

static json_t *read_proof(const struct call *call)
{
    char *path = call_path(call, 0);
    char *text = file_read(path, call->error);
    json_error_t fault;
    json_t *proof = text ? json_text_read(text, JSON_REJECT_DUPLICATES, &fault) : NULL;
    if (text && !proof && watchdog_noticed())
        error_set(call->error, "%s was not read: %s", path, fault.text);
    else if (text && !proof)
        error_at(call->error, &(struct place){path, fault.line, NULL}, -1, "this is not JSON: %s",
                 fault.text);
    free(text);
    free(path);
    return proof;
}

static enum aim aim_of(const json_t *proof)
{
    const int aim = option_choice_index(aim_name, result_get_text(proof, "for"));
    return aim < 0 || result_get_index(proof, "version") != PROOF_VERSION_OF_BLOCKS ? AIM_WINNING
                                                                                    : aim;
}

static struct run *begin_audit(struct call *call)
{
    const struct object *subject = session_for_hire(call->session, call->error);
    if (subject && !call->memo)
        call->memo = read_proof(call);
    if (!subject || !call->memo)
        return NULL;
    struct problem *problem =
        object_problem_for(subject, aim_of(call->memo), call->options, call->error);
    struct claim claim = {.wants_model = result_has(call->memo, "layout")};
    const bool ready = problem && claim_of_problem(&claim, problem, call->error);
    problem_free(problem);
    if (ready)
        return audit_start(json_incref(call->memo), claim);
    claim_clear(&claim);
    return NULL;
}

static void render_claim(FILE *out, const json_t *result)
{
    const long cores = (long)result_get_number(result, "cores");
    const bool of_moves = text_equal(result_get_text(result, "for"), aim_name(AIM_MOVES));
    const bool is_block =
        of_moves || text_equal(result_get_text(result, "for"), aim_name(AIM_BLOCK));
    if (!result_has(result, "coalition")) {
        fprintf(out, "no %s%s %s.\n", is_block ? "block" : "coalition",
                result_has(result, "barred") ? " that is allowed" : "",
                is_block ? "stops everyone" : "wins");
        return;
    }
    if (is_block && json_array_size(json_object_get(result, "coalition")) == 0) {
        fputs("nobody wins as it is.\n", out);
        return;
    }
    render_field(out, of_moves ? "forbidding " : "", result, "coalition",
                 is_block ? " stops everyone at cost " : " wins at cost ");
    render_field(out, "", result, "cost", ", and ");
    if (text_equal(result_get_text(result, "bound"), "family"))
        fprintf(out, "the family of all %s rules out anything cheaper.\n",
                is_block ? "winners" : "losers");
    else if (text_equal(result_get_text(result, "bound"), "programme"))
        fputs("an integer programme in the audit rules out anything cheaper.\n", out);
    else
        fprintf(out, "%ld %s%s out anything cheaper.\n", cores, is_block ? "attack" : "core",
                cores == 1 ? " rules" : "s rule");
}

static void render_certify(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    render_field(out, "Wrote ", result, "file", ": ");
    render_claim(out, result);
}

static void render_audit(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    if (!result_get_flag(result, "valid")) {
        render_field(out, "The proof is not valid: ", result, "flaw", ".\n");
        return;
    }
    fputs("The proof is valid: ", out);
    render_claim(out, result);
}

static void render_certify_informed(FILE *out, const json_t *result)
{
    render_certify(out, result);
    render_information(out, result);
}

static const struct option_spec certify_options[] = {
    AIM_OPTION, INFORMATION_OPTION, REPLACE_OPTION, {0}};

static const struct option_spec audit_options[] = {INFORMATION_OPTION, {0}};

const struct command proof_commands[] = {
    {.name = "certify",
     .parameters = {{.name = "FILE", .type = PARAMETER_FILE}},
     .options = certify_options,
     .summary = "write a JSON proof of the cheapest coalition or block",
     .details =
         "It is for a circuit or a goal to reach or to keep, with wages and with agents that are "
         "barred or demanded. It finishes the search if need be, and works out "
         "the regions that the search did not keep. With `for=block` or `for=moves` it proves the "
         "answer of `block`, whatever an attack costs.",
     .example = "certify proof.json",
     .takes_no_input = true,
     .begin = begin_certify,
     .conclude = write_proof,
     .render = render_certify_informed},
    {.name = "audit",
     .parameters = {{.name = "FILE", .type = PARAMETER_FILE}},
     .options = audit_options,
     .summary = "check a proof against the current game, goal and wages",
     .details = "The proof says whether it is of a winner or of a block. The audit uses none of "
                "the checkers and seekers. An invalid proof is a result, not a failure.",
     .example = "audit proof.json",
     .takes_no_input = true,
     .begin = begin_audit,
     .render = render_audit},
    {0},
};
