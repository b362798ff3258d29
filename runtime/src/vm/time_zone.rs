//! Which time zone an engine's dates are local to.

use crate::checkpoint::Damage;
use crate::{Date, Standard, Value, Vm};

/// Where the local time zone comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TimeZoneSetting {
    /// The process's variable `TZ`, or else the system.
    #[default]
    Environment,
    /// The system, whatever that variable says.
    System,
    /// This text, which stands for that variable.
    Given(String),
}

impl Vm {
    /// Where the local time zone comes from now.
    pub fn time_zone(&self) -> &TimeZoneSetting {
        &self.time_zone
    }

    /// Changes the zone of all realms, and of the dates that exist. A change collects garbage, takes time for each cell
    /// of the heap, and cannot be rewound.
    pub fn set_time_zone(&mut self, setting: TimeZoneSetting) {
        if self.time_zone == setting {
            return;
        }
        self.time_zone = setting;
        let global = self.standard(Standard::Global);
        if self.checkpoint.is_some() {
            self.note_damage(global.0, Damage::TimeZone);
        }
        self.realms.drop_caches();
        let dates: Vec<_> = self.all_cells().filter_map(Value::as_data_object::<Date>).collect();
        for date in dates {
            let date = date.data_mut(self);
            *date = Date::new(date.time);
        }
    }
}
