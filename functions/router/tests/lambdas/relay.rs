//! A TCP relay whose connections can die unseen, as they do while a Lambda is frozen.

use std::{
    io,
    sync::{Arc, Mutex},
};

use agenda_aws::SdkConfig;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy, sink},
    net::{TcpListener, TcpStream},
};

use crate::fake_aws::config_for;

/// What a dead connection does with the next request.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Death {
    Reset,
    Close,
    Silence,
}

#[derive(Default)]
pub(crate) struct Relay {
    /// The fate of each connection so far.
    deaths: Mutex<Vec<Option<Death>>>,
    /// Requests that met a dead connection.
    lost: Mutex<usize>,
    /// The fate of the connections to come.
    pub stillborn: Mutex<Option<Death>>,
}

impl Relay {
    /// Returns a configuration that reaches `behind`'s endpoint through the relay.
    pub(crate) async fn start(behind: &SdkConfig) -> (Arc<Self>, SdkConfig) {
        let target = behind.endpoint_url().unwrap().trim_start_matches("http://").to_owned();
        let (relay, listener) = (Arc::new(Self::default()), TcpListener::bind("127.0.0.1:0").await.unwrap());
        let config = config_for(&format!("http://{}", listener.local_addr().unwrap()));
        let accepting = relay.clone();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(accepting.clone().carry(client, TcpStream::connect(&target).await.unwrap()));
            }
        });
        (relay, config)
    }

    pub(crate) fn kill_connections(&self, death: Death) {
        self.deaths.lock().unwrap().fill(Some(death));
    }

    pub(crate) fn connections(&self) -> usize {
        self.deaths.lock().unwrap().len()
    }

    pub(crate) fn lost(&self) -> usize {
        *self.lost.lock().unwrap()
    }

    async fn carry(self: Arc<Self>, mut client: TcpStream, mut server: TcpStream) -> io::Result<()> {
        let number = self.connections();
        self.deaths.lock().unwrap().push(*self.stillborn.lock().unwrap());
        let (mut request, mut answer) = (vec![0; 1 << 16], vec![0; 1 << 16]);
        let death = loop {
            tokio::select! {
                read = client.read(&mut request) => {
                    let death = self.deaths.lock().unwrap()[number];
                    match (read?, death) {
                        (0, _) => return Ok(()),
                        (_, Some(death)) => break death,
                        (count, None) => server.write_all(&request[..count]).await?,
                    }
                }
                read = server.read(&mut answer) => match read? {
                    0 => return Ok(()),
                    count => client.write_all(&answer[..count]).await?,
                },
            }
        };
        *self.lost.lock().unwrap() += 1;
        match death {
            Death::Reset => return client.set_zero_linger(),
            Death::Close => client.shutdown().await?,
            Death::Silence => {}
        }
        copy(&mut client, &mut sink()).await.map(drop)
    }
}
