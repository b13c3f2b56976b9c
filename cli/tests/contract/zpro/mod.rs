//! What is particular to Z-PRO. What it shares with every calendar is in `calendars`.

mod agendar;
mod agendar_again;
mod agendar_with_hours;
mod cancelar_and_remarcar;
mod consultar_agendamentos;
mod consultar_horarios;
mod required_settings;
