- id: jvm-layout
  name: jvm-layout
  description: Check native code against the Java classes that it touches.
  entry: hooks/pre-commit
  language: script
  files: '(?i)(\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|ipp|tcc|java|kt)|(^|/)jvm-layout\.yaml)$'
  # It uses all cores itself, and reports a header's fault once.
  require_serial: true
