def seeds():
    yield from (b"demo_Port_send___3BI", b"demo_Port_00024Line_set_1mode",
                b"demo_Port_send__Ljava_lang_String_2", b"CallNonvirtualIntMethodA")
