#include "ir/Location.h"

#include <algorithm>

namespace jvmlayout::ir {

LocationId Locations::make(Location::Kind kind, LocationId parent, Key key) {
  const auto [entry, isNew] = known.try_emplace(getKey(kind, parent, key), all.size());
  const LocationId id = entry->second;
  if (!isNew)
    return id;
  Location made{kind, parent, key, id};
  if (made.isStep()) {
    made.root = all[parent].root;
    made.depth = all[parent].depth + 1;
  }
  made.nextSibling = std::exchange(all[parent].firstChild, id);
  all.push_back(made);
  return id;
}

LocationId Locations::getMember(LocationId id) const {
  while (all[id].isElement())
    id = all[id].parent;
  return all[id].kind == Location::Member ? id : 0;
}

LocationId Locations::rebase(LocationId id, LocationId from, LocationId to) {
  const Location step = all[id];
  return id == from ? to : make(step.kind, rebase(step.parent, from, to), step.key);
}

std::vector<LocationId> Locations::getChildren(LocationId id) const {
  std::vector<LocationId> children;
  for (LocationId child = all[id].firstChild; child != 0; child = all[child].nextSibling)
    children.push_back(child);
  std::ranges::reverse(children);
  return children;
}

std::vector<LocationId> Locations::getSubtree(LocationId id) const {
  std::vector<LocationId> found{id};
  for (size_t index = 0; index < found.size(); ++index)
    for (LocationId child = all[found[index]].firstChild; child != 0;
         child = all[child].nextSibling)
      found.push_back(child);
  return found;
}

} // namespace jvmlayout::ir
