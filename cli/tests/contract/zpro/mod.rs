//! What is particular to Z-PRO. What it shares with every calendar is in `calendars`.

mod agendar;
mod agendar_again;
mod agendar_with_hours;
mod cancelar_and_remarcar;
mod closed_days;
mod confirmar;
mod consultar_agendamentos;
mod consultar_horarios;
mod day_list;
mod names;
mod odd_rows;
mod professionals;
mod remarcar_at_a_practice;
mod required_settings;
mod services;
mod staff_edits;
