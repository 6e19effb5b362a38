{-# LANGUAGE NoOverloadedStrings #-}
-- | Seats a bot of the Oh Hell course at kibitz's table. Each line of input is a JSON object, which may hold a call.
module Main (main) where

import Control.Exception (SomeException, handle)
import Control.Monad (forM_)
import GHC.IO.Encoding (setLocaleEncoding)
import GHC.IO.Handle (hDuplicate, hDuplicateTo)
import System.Exit (die)
import System.IO

import OhTypes (Card (..))
import qualified Player

-- | A card is 13 times its suit plus its rank, and a player is a seat.
data Call
  = MakeBid Int [Int] Int [Int]
  | PlayCard Int [Int] [(Int, Int)] Int [[(Int, Int)]] [(Int, Int)]
  deriving (Read)

answer :: Call -> Int
answer (MakeBid turned hand players bids) = Player.makeBid (card turned) (map card hand) players bids
answer (PlayCard seat hand bids turned tricks current) =
  number $
    Player.playCard
      (show seat) (map card hand) [(show who, bid) | (who, bid) <- bids] (card turned) (map trick tricks) (trick current)
  where
    trick plays = [(card played, show who) | (played, who) <- plays]
    number (Card suit rank) = 13 * fromEnum suit + fromEnum rank

card :: Int -> Card
card n = Card (toEnum (n `div` 13)) (toEnum (n `mod` 13))

-- | The strings of a line of JSON that has no escapes.
strings :: String -> [String]
strings line = case dropWhile (/= '"') line of
  _ : rest -> let (text, after) = break (== '"') rest in text : strings (drop 1 after)
  [] -> []

failed :: SomeException -> IO ()
failed exception = die ("Exception: " ++ unwords (words (show exception)))

main :: IO ()
main = handle failed $ do
  -- Whatever the bot prints goes to standard error.
  setLocaleEncoding utf8
  table <- hDuplicate stdout
  hDuplicateTo stderr stdout
  mapM_ (`hSetEncoding` utf8) [stdout, stderr]
  let say text = hPutStrLn table text >> hFlush table
  input <- getContents
  forM_ (map strings (lines input)) $ \message -> case message of
    [_, "start"] -> say "{\"protocol\":1}"
    [_, "move", _, call] -> let move = answer (read call) in move `seq` say ("{\"move\":" ++ show move ++ "}")
    _ -> return ()
