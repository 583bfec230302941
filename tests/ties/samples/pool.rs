pub const MAX_SIZE: usize = 64;

/// A pool of connections.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Pool<'a, T> {
    idle: Vec<&'a T>,
}

impl<'a, T: Connect> Pool<'a, T> {
    #[inline]
    pub async fn get(&self) -> Result<T, Error>
    where
        T: Send,
    {
        let brace = '}';
        self.idle.pop()
    }
}

impl<T> fmt::Display for crate::Pool<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "pool")
    }
}

pub trait Connect {
    fn connect(url: &str) -> Self;
}

macro_rules! retry {
    ($call:expr) => { $call };
}

#[cfg(test)]
mod tests {
    #[test]
    fn starts_empty() {
        assert!(true);
    }
}
