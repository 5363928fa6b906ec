#include "java/shrinking/Protection.h"
#include "java/shrinking/Shrinking.h"
#include "jni/shrinking/Losses.h"

namespace jvmlayout {
namespace {

/// "removed or renamed", or empty if neither can happen.
StringRef findHazard(bool stays, bool keepsName) {
  if (stays)
    return keepsName ? "" : "renamed";
  return keepsName ? "removed" : "removed or renamed";
}

class RuleLosses : public Losses {
public:
  explicit RuleLosses(Context &context)
      : rules(context.project.shrinking()->rules),
        classes(context.shared<Dependencies>().jvm.classes()) {}

  Loss of(const Dependency &dependency) override {
    if (dependency.kind == Dependency::MemberOfAny)
      return {.inconclusiveReason = "which class needs a keep rule for it is not known"};
    return judge(classes, [&](Protection &protection) { return getLoss(dependency, protection); });
  }

  Loss of(const LayoutDependency &dependency) override {
    return judge(dependency.jvm->classes(), [&](Protection &protection) -> Loss {
      const bool mindsNames = dependency.jvm->vm().runtime().ordersFieldsByName();
      for (const PlacedField &placed : dependency.layout->fields) {
        const bytecode::Linked field{placed.owner, placed.field};
        if (const StringRef danger =
                findHazard(protection.stays(field), !mindsNames || protection.keepsName(field));
            !danger.empty())
          return {concat(unprotected(describeMember(field), danger),
                         ", which can change the layout of ", dependency.layout->javaClass->name)};
      }
      return {};
    });
  }

private:
  static std::string unprotected(StringRef what, StringRef danger) {
    return concat("no keep rule protects ", what, " from being ", danger);
  }

  static Loss getLoss(const Dependency &dependency, Protection &protection) {
    const JavaClass &type = *dependency.type;
    if (dependency.kind == Dependency::Class) {
      const StringRef danger = findHazard(protection.stays(type), protection.keepsName(type));
      return danger.empty() ? Loss()
                            : Loss{unprotected("the class " + type.name, danger), "", true};
    }
    const bool isNamed = dependency.kind == Dependency::NamedNative;
    const StringRef danger = findHazard(isNamed || protection.stays(dependency.member),
                                        protection.keepsName(dependency.member) &&
                                            (!isNamed || protection.keepsName(type)));
    Loss loss{danger.empty() ? "" : unprotected(describeMember(dependency.member), danger), "",
              !danger.empty()};
    for (const JavaClass *spelt : dependency.spelt)
      if (!protection.keepsName(*spelt, dependency.member))
        loss.classes.push_back(spelt);
    if (loss.message.empty() && !loss.classes.empty())
      loss.message =
          concat(unprotected("the class " + loss.classes.front()->name, "renamed"),
                 ", which would change the descriptor of ", describeMember(dependency.member));
    return loss;
  }

  Loss judge(Classes &own, llvm::function_ref<Loss(Protection &)> ask) {
    auto askAs = [&](Protection::Reading reading) {
      return ask(readings.try_emplace({&own, reading}, rules, own, reading).first->second);
    };
    Loss loss = askAs(Protection::Strict);
    if (loss.message.empty() || !askAs(Protection::Generous).message.empty())
      return loss;
    return {.inconclusiveReason =
                "whether a keep rule applies hangs on an '-if', a missing superclass or R8's "
                "mode; otherwise " +
                loss.message};
  }

  const KeepRules &rules;
  Classes &classes;
  std::map<std::pair<Classes *, Protection::Reading>, Protection> readings;
};

} // namespace

std::unique_ptr<Losses> lossesByKeepRules(Context &context) {
  return std::make_unique<RuleLosses>(context);
}

} // namespace jvmlayout
