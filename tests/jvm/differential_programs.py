"""A grammar of C and C++ natives. Whether one is correct is known only by running it.

A native computes integers from two small inputs, and drives one JNI state machine under
conditions on them. The only undefined behavior is signed overflow, which is trapped.
"""

from collections import namedtuple

# `begin` and `end` change the state, and `use` is a call that depends on it.
Machine = namedtuple("Machine", "declaration begin end use")
LENGTH = "CALL(env, GetArrayLength, {});"
MACHINES = {
    "exception": Machine("", "CALL(env, Throw, error);", "CALL(env, ExceptionClear);",
                         LENGTH.format("array")),
    "release": Machine("const char *held = NULL;",
                       "held = CALL(env, GetStringUTFChars, string, NULL);",
                       "if (held) CALL(env, ReleaseStringUTFChars, string, held);",
                       "if (held) CALL(env, SetByteArrayRegion, array, 0, 1, (jbyte *)held);"),
    "critical": Machine("void *held = NULL;",
                        "held = CALL(env, GetPrimitiveArrayCritical, array, NULL);",
                        "if (held) CALL(env, ReleasePrimitiveArrayCritical, array, held, 0);",
                        LENGTH.format("array")),
    "local": Machine("jarray held = NULL;", "held = (jarray)CALL(env, NewLocalRef, array);",
                     "CALL(env, DeleteLocalRef, held);", "if (held) " + LENGTH.format("held")),
    "global": Machine("jarray held = NULL;", "held = (jarray)CALL(env, NewGlobalRef, array);",
                      "CALL(env, DeleteGlobalRef, held);", "if (held) " + LENGTH.format("held")),
    # A native may exit a monitor that another entered, so only one that it entered is exited.
    "monitor": Machine("int held = 0;", "if (!held) { CALL(env, MonitorEnter, array); held = 1; }",
                       "if (held) CALL(env, MonitorExit, array);", ""),
    "frame": Machine("", "CALL(env, PushLocalFrame, 4);", "CALL(env, PopLocalFrame, NULL);", ""),
    "null": Machine("jarray held = array;", "held = NULL;", "held = array;",
                    LENGTH.format("held")),
    "thread": Machine("JNIEnv *env = NULL;", "CALL(vm, AttachCurrentThread, (void **)&env, NULL);",
                      "CALL(vm, DetachCurrentThread);", "if (env) CALL(env, GetVersion);"),
}
PARAMETERS = ("JNIEnv *env, jclass type, jint a, jint b, jstring string, jbyteArray array, "
              "jthrowable error")
TYPES = ("jbyte", "jboolean", "jchar", "jshort", "unsigned", "jlong", "size_t")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

# Each sets the int {x} from the expression {e}. {k} is a small constant.
TRANSFERS = (
    "{x} = {e};", "{x} += {e};", "{x} ^= {e};", "{x} = {e}; {x}++;",
    "{{ struct {{ int first, second; }} s = {{{k}, (int)({e})}}; {x} = s.second; }}",
    "{{ struct {{ unsigned bits : 3; }} s; s.bits = {e}; {x} = s.bits; }}",
    "{{ union {{ int number; unsigned bits; }} u; u.number = {e}; {x} = u.bits; }}",
    "{{ int items[4] = {{{k}, a, b, 1}}; {x} = items[({e}) & 3]; }}",
    "{{ int items[2]; int *item = items; item[1] = {e}; {x} = items[1]; }}",
    "{{ int *target = &{x}; *target = {e}; }}",
    "{{ int (*function)(int) = a > {k} ? negate : increment; {x} = function({e}); }}",
    "assign(&{x}, {e});",
    "{x} = (int)(({e}) * 0.5);",
)
CXX_TRANSFERS = (
    "{{ std::vector<int> v; v.push_back({k}); if ({e}) v.push_back(a); {x} = v.size(); }}",
    "{{ std::vector<int> v; v.push_back({e}); {x} = v[0]; }}",
    "{{ std::optional<int> o; if ({e}) o = b; {x} = o.value_or({k}); }}",
    "{{ auto p = std::make_unique<int>({e}); {x} = *p; }}",
    "{{ auto p = std::make_pair({k}, (int)({e})); {x} = p.second; }}",
    "{x} = std::min<int>({e}, {k});",
    "[&](int value) {{ {x} = value; }}({e});",
)
# Each runs {body} a bounded number of times, with the int {n} in scope.
LOOPS = (
    "for (int {n} = 0; {n} < {count}; {n}++) {{ {body} }}",
    "for (int {n} = {count}; {n} > 0; --{n}) {{ {body} }}",
    "{{ int {n} = 0; while ({n} < {count}) {{ {body} {n} += 2; }} }}",
    "{{ int {n} = 0; do {{ {body} }} while (++{n} < {count}); }}",
    "{{ int {n}s[3] = {{a, 1, b}}; for (int *p{n} = {n}s; p{n} < {n}s + 3; p{n}++) "
    "{{ int {n} = *p{n}; {body} }} }}",
)
CXX_LOOPS = ("{{ const int {n}s[] = {{b, 0, 2}}; for (int {n} : {n}s) {{ {body} }} }}",)
PRELUDE = """#include "subject.h"
static int negate(int value) { return -value; }
static int increment(int value) { return value + 1; }
static void assign(int *target, int value) { *target = value; }
"""


class Generator:
    """Generates one native."""

    def __init__(self, random, index):
        self.random = random
        self.name = f"Java_Subject_run{index}"
        self.is_cxx = random.random() < 0.5
        self.machine_name = random.choice(sorted(MACHINES))
        self.variables = ["a", "b", "x", "y"]
        self.name_count = 0

    def generate_expression(self, depth=2):
        choice = self.random.choice
        if depth == 0 or self.random.random() < 0.3:
            return choice(self.variables)
        left, right = (self.generate_expression(depth - 1) for _ in range(2))
        constant = self.random.randint(1, 5)
        return "(" + choice((
            f"{left} + {right}", f"{left} - {right}", f"{left} + {constant}",
            f"{left} * {constant}", f"{left} & {constant}", f"{left} | {constant}",
            f"{left} ^ {right}", f"{left} % {constant}", f"{left} / {constant}", f"{left} >> 1",
            f"-{left}", f"~{left}", f"({choice(TYPES)}){left}", f"({choice(TYPES)})({left} * 64)",
            f"{left} < {right} ? {left} : {constant}")) + ")"

    def generate_condition(self, depth=1):
        if depth > 0 and self.random.random() < 0.25:
            operator = self.random.choice((" && ", " || "))
            return "(" + operator.join(self.generate_condition(depth - 1) for _ in range(2)) + ")"
        right = self.random.choice((self.generate_expression(1), self.random.randint(-5, 8)))
        return f"({self.generate_expression()} {self.random.choice(COMPARISONS)} {right})"

    def generate_transfer(self, variable, expression):
        template = self.random.choice(TRANSFERS + (CXX_TRANSFERS if self.is_cxx else ()))
        return template.format(x=variable, e=expression, k=self.random.randint(0, 4))

    def generate_loop(self, generate_body):
        self.name_count += 1
        name = f"i{self.name_count}"
        count = self.random.choice((1, 2, 3, 4, 12, "a", "(b & 3)"))
        self.variables.append(name)
        body = generate_body()
        self.variables.pop()
        return self.random.choice(LOOPS + (CXX_LOOPS if self.is_cxx else ())).format(
            n=name, count=count, body=body)

    def generate_statement(self, depth=1):
        kind = self.random.random() if depth > 0 else 0
        if kind < 0.65:
            return self.generate_transfer(self.random.choice("xy"), self.generate_expression(1))
        if kind < 0.85:
            return (f"if {self.generate_condition(0)} {{ {self.generate_statement(0)} }} "
                    f"else {{ {self.generate_statement(0)} }}")
        return self.generate_loop(lambda: self.generate_statement(0))

    def generate_guard(self, condition, statement):
        """Returns code that runs `statement` under `condition`, or sometimes in a loop."""
        if self.random.random() < 0.1:
            return self.generate_loop(
                lambda: f"if ({condition} && {self.generate_condition(0)}) {{ {statement} "
                        f"{self.random.choice(('', 'break;'))} }}")
        return self.random.choice((
            "if ({0}) {{ {1} }}", "if (!{0}) {{}} else {{ {1} }}",
            "switch ((int){0}) {{ case 0: break; default: {1} }}",
            "do {{ if (!{0}) break; {1} }} while (0);")).format(condition, statement)

    def generate_body(self, exit_statement):
        machine = MACHINES[self.machine_name]
        first = self.generate_condition()
        lines = [f"if (a < MinInput || a > MaxInput || b < MinInput || b > MaxInput) "
                 f"{exit_statement}", "int x = 0, y = 1, flag = 0;", machine.declaration]
        lines += [self.generate_statement() for _ in range(self.random.randint(0, 2))]
        lines += [self.generate_transfer("flag", first), self.generate_guard(first, machine.begin)]
        lines += [self.generate_statement() for _ in range(self.random.randint(0, 1))]
        if self.random.random() < 0.15:
            lines.append(f"if ({self.generate_condition()} && !flag) {exit_statement}")
        second = self.random.choice((first, "(flag != 0)", "(flag != 0)", self.generate_condition(),
                                     f"({first} || {self.generate_condition(0)})"))
        lines.append(self.generate_guard(second, machine.end))
        if machine.use:
            third = f"({self.generate_condition(0)} && {self.generate_condition(0)})"
            lines.append(self.generate_guard(self.random.choice((third, f"(!{first})")),
                                             machine.use))
        return "".join(f"  {line}\n" for line in lines if line)

    def generate_source(self):
        head = f"EXPORT void {self.name}({PARAMETERS}) {{\n"
        if self.machine_name != "thread":
            return head + self.generate_body("return;") + "}\n"
        return (f"static void *{self.name}_worker(void *argument) {{\n"
                "  struct Task *task = (struct Task *)argument;\n"
                "  JavaVM *vm = task->vm;\n  jint a = task->a, b = task->b;\n"
                f"{self.generate_body('return NULL;')}  return NULL;\n}}\n{head}"
                "  struct Task task = {NULL, a, b};\n  pthread_t thread;\n"
                "  CALL(env, GetJavaVM, &task.vm);\n"
                f"  pthread_create(&thread, NULL, {self.name}_worker, &task);\n"
                "  pthread_join(thread, NULL);\n}\n")
