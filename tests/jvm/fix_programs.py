"""Random natives with one fault each, beside other code that shares its types and literals."""

import random
from collections.abc import Callable
from dataclasses import dataclass

#: By JNI name: the field's descriptor and value.
FIELDS = {"Byte": ("B", "-100"), "Short": ("S", "30000"), "Int": ("I", "2000000000"),
          "Long": ("J", "5000000001L"), "Float": ("F", "2.5f"), "Double": ("D", "1e10 + 0.5")}


@dataclass
class Native:
    """The body of one native, which prints `fault` lines and `other` lines."""

    body: str
    declarations: str = ""
    #: The body with the faulty operation done correctly, and all else as it was. Without it, the
    #: native prints `fault 1` if that operation had the intended effect.
    reference_body: str = ""


def get_field_id(name: str) -> str:
    return f'(*e)->GetFieldID(e, TARGET, "my{name}", "{FIELDS[name][0]}")'


def make_getter(rng: random.Random, index: int) -> Native:
    actual, used = rng.sample(sorted(FIELDS), 2)
    destination = "j" + rng.choice([actual, actual, used, "Double"]).lower()
    used_format = {"Long": "%ld", "Float": "%f", "Double": "%f"}.get(used, "%d")
    is_converted, context = rng.choice([
        (True, f'{destination} value = @; printf("fault %f\\n", (double)value);'),
        (True, f'{destination} value; value = @; printf("fault %f\\n", (double)value);'),
        (False, 'printf("fault %f\\n", (double)(@ * 1000));'),
        (False, '__auto_type value = @; printf("fault %zu\\n", sizeof value);'),
        (False, f'{destination} value = @ / 7; printf("fault %f\\n", (double)value);'),
        (False, f'printf("fault {used_format}\\n", @);')])
    call = f"(*e)->Get%sField(e, self, {get_field_id(actual)})"
    reference = ("" if is_converted else f"(j{used.lower()})") + call % actual
    return Native(context.replace("@", call % used), "", context.replace("@", reference))


def make_setter(rng: random.Random, index: int) -> Native:
    # A write that is too wide would overwrite the next object, were it not for the padding fields.
    actual, used = rng.sample(sorted(FIELDS), 2)
    source = rng.choice([actual, used, "Long"])
    value = rng.choice(["value", "value", "1", "300"])
    return Native(f"""j{source.lower()} value = {FIELDS[source][1]};
  (*e)->Set{used}Field(e, self, {get_field_id(actual)}, {value});
  long double stored = (*e)->Get{actual}Field(e, self, {get_field_id(actual)});
  printf("fault %d\\n", stored == (long double){value});""")


def make_descriptor(rng: random.Random, index: int) -> Native:
    call = "(*e)->CallBooleanMethod(e, self, id, %s)"
    declarations, result = rng.choice([
        ("", call % "7.0"),
        ("", f"\n#ifdef VARIANT\n{call % '7'}\n#else\n{call % '7.0'}\n#endif\n"),
        (f"#ifdef VARIANT\n#define SEVEN{index} 7\n#else\n#define SEVEN{index} 7.0\n#endif",
         call % f"SEVEN{index}"),
        (f"#ifdef VARIANT\ntypedef int number{index};\n"
         f"#else\ntypedef double number{index};\n#endif",
         call % f"(number{index})7")])
    return Native(f"""jmethodID id = (*e)->GetMethodID(e, TARGET, "isSeven", "(I)Z");
  if (!id) return;
  printf("fault %d\\n", {result});""", declarations)


def make_class_name(rng: random.Random, index: int) -> Native:
    name = f"name{index}"
    literal = rng.choice(['"java.lang.String"', '"java.util.List"'])
    observer = rng.choice(["", f'printf("other %s\\n", {name});',
                           f'printf("other %d\\n", {name}[4]);',
                           f'\n#ifdef VARIANT\nprintf("other %s\\n", {name});\n#endif\n'])
    lookup = f'{observer} printf("fault %d\\n", (*e)->FindClass(e, {name}) != NULL);'
    return rng.choice([
        Native(f"const char *{name} = {literal}; {lookup}"),
        Native(lookup, f"static const char {name}[] = {literal};"),
        Native(lookup, f"static const char *{name} = {literal};"),
        Native(f"find{index}(e, {literal});",
               f"static void find{index}(JNIEnv *e, const char *{name}) {{ {lookup} }}")])


def make_struct(rng: random.Random, index: int) -> Native:
    struct = f"struct Copy{index}"
    second_type = rng.choice(["int64_t", "int64_t", "double", "int32_t"])
    byte_read = f'printf("other %d\\n", *(char *)&copy{index});'
    observer = rng.choice([
        "", byte_read, f"\n#ifdef VARIANT\n{byte_read}\n#endif\n",
        f"memset(&copy{index}.first, 0, 2);",
        f'printf("other %zu\\n", offsetof({struct}, third));',
        f"union {{ {struct} s; char c; }} both = {{copy{index}}};"
        ' printf("other %d\\n", both.c);',
        f"copy{index} = ({struct}){{7, 8, 9}};"])
    return Native(f"""{struct} copy{index} = {{.first = 1, .second = 2000000001, .third = 3}};
  {observer}
  printf("other %d %f %d\\n", copy{index}.first, (double)(copy{index}.second * 3 / 2),
         copy{index}.third);""", f"""// jvm-layout: copy Triple
{struct} {{ int8_t first; {second_type} second; int8_t third; }};""")


GENERATORS: list[Callable[[random.Random, int], Native]] = [
    make_getter, make_setter, make_descriptor, make_class_name, make_struct]


def generate_natives(seed: int, count: int) -> list[Native]:
    rng = random.Random(seed)
    return [GENERATORS[index % len(GENERATORS)](rng, index) for index in range(count)]


def write_c_source(natives: list[Native], use_reference: bool = False) -> str:
    """Each native follows a line `//native`."""
    headers = ("jni.h", "stddef.h", "stdint.h", "stdio.h", "string.h")
    return "".join(f"#include <{header}>\n" for header in headers) + (
        '#define TARGET (*e)->GetObjectClass(e, self)\n'
        "JNIEXPORT void Java_Target_start(JNIEnv *e, jclass type) { puts(\"//native\"); }\n"
    ) + "".join(f"""//native
{native.declarations}
JNIEXPORT void Java_Target_run{index}(JNIEnv *e, jobject self) {{
  {use_reference and native.reference_body or native.body}
}}
""" for index, native in enumerate(natives))


def write_java_source(count: int) -> str:
    fields = "".join(f"  {name.lower()} my{name} = {value};\n"
                     for name, (_, value) in FIELDS.items())
    return f"""class Triple {{ byte first; long second; byte third; }}
public class Target {{
{fields}
  static class Padded extends Target {{ long first, second; }}
  boolean isSeven(double value) {{ return value == 7; }}
  static native void start();
{"".join(f"  native void run{index}();" for index in range(count))}
  public static void main(String[] arguments) throws Exception {{
    System.load(arguments[0]);
    for (int index = 0; index < {count}; ++index) {{
      start();
      try {{
        Target.class.getDeclaredMethod("run" + index).invoke(new Padded());
      }} catch (java.lang.reflect.InvocationTargetException lookupFailure) {{
        assert lookupFailure.getCause() instanceof LinkageError;
      }}
    }}
  }}
}}
"""
