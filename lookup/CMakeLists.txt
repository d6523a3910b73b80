slidebase_add_program(slidebase
  main.cpp usage.cpp query_command.cpp attempt_reader.cpp csv_writer.cpp diagnostics.cpp input_file.cpp
  input_handler.cpp text_result_writer.cpp
  compare.cpp completions.cpp draw.cpp export.cpp scramble.cpp stats.cpp tables.cpp)
